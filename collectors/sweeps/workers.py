"""Record a sweep's runs through joblib, in other processes or on a cluster."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
import types
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import joblib

from collectors.running.runner import collect
from collectors.sweeps.folder import SweepFolder, has_begun
from collectors.sweeps.grid import Grid, Run
from collectors.sweeps.trial_count import TrialCount, showing_progress
from collectors.task import Task, require
from collectors.tasks.lookup import TaskChoice, file_path
from pagiclient import RecordingError
from pagiclient.cli import USER_MODULE, hide_progress
from pagiclient.recording.lock import sole_writer

_SCRIPT_MODULE = "pagi_script"
_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_TO_WAIT_FOR_A_WRITER = 30


class _Job(NamedTuple):
    """All that a worker needs. Paths are absolute, since its working folder may be another."""

    task: TaskChoice
    script: str | None  # the file of the user's program, if the task's class is defined in it
    run: Run
    settings: dict[str, Any]
    trials: int
    recording: Path
    description: Path


def record_runs(
    grid: Grid,
    folder: SweepFolder,
    missing: Mapping[Path, int],
    trials: int,
    n_jobs: int,
    meanwhile: Callable[[], object],
) -> None:
    """Add the `missing` number of trials to each recording. The first error stops all of them.

    `meanwhile` is called in this process, as soon as the workers have been set going.
    """
    task, script = _portable(grid.kind)
    description = folder.description.absolute()
    jobs = [
        _Job(task, script, run, {**grid.fixed, **run.varied}, trials, path.absolute(), description)
        for run, path in zip(grid.runs, map(folder.recording, grid.runs), strict=True)
        if missing[path]
    ]
    parallel = joblib.Parallel(
        min(joblib.effective_n_jobs(n_jobs), len(jobs)),
        return_as="generator_unordered",
        batch_size=1,
        initializer=_prepare_worker,  # only joblib's own processes call it, and Dask's do not
        initargs=(os.getpid(),),
    )
    with showing_progress(
        f"Sweeping {grid.kind.name}", TrialCount(missing, len(grid.runs) * trials)
    ):
        finished = parallel(map(joblib.delayed(_record), jobs))
        try:
            meanwhile()
        except BaseException as error:  # such as Ctrl+C, on which joblib stops the workers
            finished.throw(error)
        for _ in finished:
            pass


def _portable(kind: type[Task]) -> tuple[TaskChoice, str | None]:
    """A worker cannot import a task's file by a module's name, so it is given the path."""
    file = file_path(kind)
    if file and kind.__module__ == USER_MODULE:
        return file, None
    return kind, str(file) if file and kind.__module__ == "__main__" else None


def _record(job: _Job) -> None:
    require(
        job.description.exists(),
        f"A worker cannot see the folder {job.description.parent}. On a cluster, choose a folder "
        "that all machines share under the same path.",
    )
    _restore_script_name(job)
    _wait_for_earlier_writer(job.recording)
    # A recording that has begun has its own settings, which the sweep has checked.
    options = {} if has_begun(job.recording) else job.settings
    try:
        collect(
            job.task,
            job.recording,
            trials=job.trials,
            seed=job.run.seed,
            resume=job.recording.exists(),
            accept_edits=True,  # the sweep has checked the task's code for all its runs
            **options,
        )
    except BaseException as error:
        # The runner's advice on going on is for a single run.
        error.__notes__ = [n for n in getattr(error, "__notes__", ()) if "--resume" not in n]
        if isinstance(error, Exception):
            error.add_note(f"This happened in the run with {job.run}.")
        raise


def _restore_script_name(job: _Job) -> None:
    """A recording names its task's file, and a worker's main module is not the user's script."""
    is_elsewhere = getattr(sys.modules["__main__"], "__file__", None) != job.script
    if isinstance(job.task, type) and job.task.__module__ == "__main__" and is_elsewhere:
        module = sys.modules[_SCRIPT_MODULE] = types.ModuleType(_SCRIPT_MODULE)
        module.__file__, job.task.__module__ = job.script, _SCRIPT_MODULE


def _wait_for_earlier_writer(recording: Path) -> None:
    """A worker of a sweep that was killed may still be writing this recording."""
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_A_WRITER
    while time.monotonic() < deadline:
        with contextlib.suppress(RecordingError), sole_writer(recording):
            return
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _prepare_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the parent ends the workers
    hide_progress()
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    """End this worker when its parent is killed. A recording survives that, and can go on."""
    if sys.platform == "win32" and (process := multiprocessing.parent_process()):
        process.join()
    else:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)
