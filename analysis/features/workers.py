"""Share work out so that a seed gives the same result on any number of workers."""

import itertools
import sys
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from analysis.checks import check_count, check_progress
from analysis.errors import InputError, shown
from analysis.progress import Progress

_Result = TypeVar("_Result")


def settle_seed(seed: int | None) -> int:
    """Draw a seed now if there is none, so that all workers get the same."""
    if seed is None:
        return int(np.random.default_rng().integers(2**63))
    check_count("seed", seed, least=0)
    return int(seed)


def generator(seed: int, *piece: int) -> np.random.Generator:
    """The random numbers of one piece of work, whoever does it and whenever."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=piece))


def in_parallel(
    work: Callable[..., _Result],
    arguments: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    progress: Progress | None = None,
) -> list[_Result]:
    """`itertools.starmap` on joblib's current backend, which may be a Dask cluster."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(
            f"the number of jobs cannot be {shown(n_jobs)}; give 1 or more, or -1 for every core"
        )
    check_progress(progress)
    finished: Iterable[_Result] = itertools.starmap(work, arguments)
    # None leaves the number to `joblib.parallel_config`, which needs joblib to be loaded already.
    if n_jobs != 1 and (n_jobs is not None or "joblib" in sys.modules):
        import joblib  # slow to load

        parallel = joblib.Parallel(n_jobs, return_as="generator" if progress else "list")
        finished = parallel(itertools.starmap(joblib.delayed(work), arguments))
    results = []
    for result in finished:
        results.append(result)
        if progress:
            progress(len(results), len(arguments))
    return results
