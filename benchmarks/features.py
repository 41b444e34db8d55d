"""Algorithm 1 against JAX and scikit-learn, and the time that explaining takes."""

import contextlib
import functools
import os
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neural_network import MLPClassifier

from analysis.explanations import explain
from analysis.features import feature_wins
from analysis.papers.licato import PAPER_EPOCHS, PAPER_EXAMPLES, PROPERTIES, replicate_floating
from benchmarks.harness import Result, best_time, duration, peak_megabytes
from benchmarks.jax_networks import training_in_jax
from tests.analysis.features.tank import floating_trials

_JAX_BATCHES = (2500, 5000, 10_000)
_IMPORTS = (
    "from analysis.features import feature_wins\n"
    "from tests.analysis.features.tank import floating_trials\n"
)


@contextlib.contextmanager
def _on_one_core() -> Iterator[None]:
    """Keep every thread of this process on one core, since JAX has threads of its own."""

    def allow(cores: set[int]) -> None:
        for thread in Path("/proc/self/task").iterdir():
            with contextlib.suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)

    allow({min(cores := os.sched_getaffinity(0))})
    try:
        yield
    finally:
        allow(cores)


def _against_jax(trials: pd.DataFrame, iterations: int, cores: str, n_jobs: int) -> Result:
    """The two take turns, so that both meet the machine's quick and slow spells."""
    grid = functools.partial(feature_wins, trials, iterations=iterations)
    ours, theirs = [], []
    for _ in range(4 if iterations > 1000 else 15):  # the first turn compiles, and starts workers
        for batch in _JAX_BATCHES:
            ours.append(best_time(functools.partial(grid, n_jobs=n_jobs), 1))
            with training_in_jax(batch):
                theirs += [best_time(functools.partial(grid, n_jobs=n), 1) for n in {1, n_jobs}]
    what = f"Algorithm 1 on {cores}, the paper's grid at {iterations:,} iterations"
    ratio, peer = min(theirs) / min(ours), f"JAX, compiled beforehand: {duration(min(theirs))}"
    return Result(what, duration(min(ours)), peer, ratio, "2×", ratio >= 2)


def _first_call() -> Result:
    def seconds(call: str) -> float:
        code = (
            f"{_IMPORTS}import time\ntrials = floating_trials()\nstart = time.perf_counter()\n"
            f"{call}\nprint(time.perf_counter() - start)"
        )
        run = functools.partial(subprocess.run, check=True, capture_output=True)
        return min(float(run([sys.executable, "-c", code]).stdout) for _ in range(5))

    ours = seconds("feature_wins(trials)")
    theirs = seconds(
        "from benchmarks.jax_networks import training_in_jax\n"
        "with training_in_jax(): feature_wins(trials)"
    )
    peer = f"JAX, with its import and compiling: {duration(theirs)}"
    what = "Algorithm 1, a program's first call of the paper's grid"
    return Result(what, duration(ours), peer, theirs / ours, "2×", theirs / ours >= 2)


def _against_scikit_learn(trials: pd.DataFrame) -> Result:
    X = trials[list(PROPERTIES)].to_numpy()
    X, y = (X - X.min(axis=0)) / np.ptp(X, axis=0), trials["outcome"].to_numpy(str)
    online = {"solver": "sgd", "batch_size": 1, "momentum": 0, "alpha": 0, "shuffle": False}

    def one_iteration() -> None:
        for n in PAPER_EXAMPLES:
            for epochs in PAPER_EPOCHS:
                for column in np.hsplit(X[:n], len(PROPERTIES)):
                    network = MLPClassifier(
                        (5,), "logistic", max_iter=epochs, n_iter_no_change=epochs, **online
                    )
                    network.set_params(learning_rate_init=0.5).fit(column, y[:n])
                    network.predict_proba(column)

    with warnings.catch_warnings(action="ignore"):  # that it did not converge
        theirs = 1000 * best_time(one_iteration, repeat=3)
    ours = best_time(lambda: feature_wins(trials))
    peer = f"MLPClassifier: {duration(theirs)} (one iteration, times 1,000)"
    ratio = theirs / ours
    return Result(
        "Algorithm 1, the paper's grid", duration(ours), peer, ratio, "1,000×", ratio >= 1000
    )


def _memory() -> Result:
    peak = peak_megabytes(
        f"{_IMPORTS}feature_wins(floating_trials(), n_examples=20, epochs=2, iterations=1_000_000)"
    )
    what = "Algorithm 1, peak memory at a million iterations (n=20, e=2)"
    return Result(what, f"{peak:.0f} MB", target="under 500 MB", met=peak < 500)


def run() -> Iterator[Result]:
    trials = floating_trials()
    with training_in_jax():
        theirs = feature_wins(trials)["wins"]
    assert np.allclose(theirs, feature_wins(trials)["wins"], atol=5), "not the same algorithm"
    for iterations in (1000, 10_000):
        with _on_one_core():
            on_one = _against_jax(trials, iterations, "one core", 1)
        yield on_one
        yield _against_jax(trials, iterations, "every core", -1)
    yield _first_call()
    yield _against_scikit_learn(trials)
    yield _memory()
    for rows in (300, 10_000):
        seconds = best_time(functools.partial(explain, floating_trials(rows)), repeat=2)
        yield Result(f"explain, {rows:,} trials", duration(seconds))
    seconds = best_time(lambda: replicate_floating(trials, n_jobs=-1), repeat=2)
    yield Result("replicate_floating, 300 trials, on every core", duration(seconds))
