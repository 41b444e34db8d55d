"""`sweep`: check the runs, record them, join their trials and write the report."""

import importlib
import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collectors.running.settings import take_force_option
from collectors.sweeps.folder import SweepFolder
from collectors.sweeps.grid import Grid
from collectors.task import Task, require
from collectors.tasks.lookup import TaskChoice, task_class
from pagiclient.cli import progress

if TYPE_CHECKING:
    from collectors.sweeps.findings import SweepFindings

_MOST_JOBS = 10_000


def sweep(
    task: TaskChoice,
    out: str | os.PathLike[str],
    vary: Mapping[str, Iterable[Any]],
    *,
    seeds: int = 1,
    seed: int = 0,
    trials: int | None = None,
    n_jobs: int = -1,
    accept_edits: bool = False,
    **settings: Any,
) -> "SweepFindings":
    """Run a task in the simulator for every combination of some settings, and compare them.

    The folder gets a recording of each run, one joined `trials.csv` and `report.html`. Call it
    again to go on after an interruption, or with more values, seeds or trials. Only what is
    missing is run.

    Args:
        task: The name of a built-in task, a class that derives from `Task`, or its `.py` file.
        out: The folder for the results.
        vary: The values to try for each setting, such as `{"strength": [0.2, 0.8]}`.
        seeds: How many times each combination is run, each time with another seed.
        seed: The first seed. The others count up from it.
        trials: The number of trials in each run. By default it is the task's usual number, or
            the number that the sweep in `out` already has.
        n_jobs: How many runs are made at once. As in joblib, -1 means one for each core. It does
            not change the results.
        accept_edits: Go on with the sweep in `out` although you have edited your task's code.
        **settings: Other settings of the task, which are the same in all runs. With
            `force=True`, `trials.csv` and `report.html` are replaced even if you have edited them.

    Returns:
        The joined trials, a summary of each combination, and the report's findings.

    Raises:
        InputError: The task refuses a combination, there are over 10,000 runs, or `out` holds
            a different sweep or trials from before an edit. Nothing has been run then.
        RecordingError: A recording is damaged, or another sweep is at work in `out`.
    """
    require(
        isinstance(n_jobs, Integral) and 1 <= abs(n_jobs) <= _MOST_JOBS,
        f"The number of jobs must be from 1 to {_MOST_JOBS:,}, or -1 for one on each core.",
    )
    kind = task_class(task)
    force = take_force_option(kind, settings)
    with progress("Checking the combinations"):
        grid = Grid(kind, vary, settings, seed, seeds)
    folder = SweepFolder(Path(out), grid)
    folder.check(trials, force, accept_edits)  # before the lock, so a refusal makes no folder
    with folder.locked():
        trials = folder.check(trials, force, accept_edits)
        with progress("Looking for finished runs"):
            missing = {folder.recording(r): folder.missing_trials(r, trials) for r in grid.runs}
        folder.describe(trials)
        if any(missing.values()):
            from collectors.sweeps.workers import record_runs  # joblib is slow to load

            record_runs(grid, folder, missing, trials, n_jobs, lambda: _preload(kind))
        from collectors.sweeps.results import write_results

        findings = write_results(grid, folder, trials, force)
    folder.mention_other_recordings()
    return findings


def _preload(kind: type[Task]) -> None:
    """Import what the report needs while the workers are busy. It takes a second or two."""
    importlib.import_module("collectors.sweeps.results")
    if kind.sweep_sections is not Task.sweep_sections:  # its sections probably use the models
        importlib.import_module("analysis.explanations.explaining")
