"""The main job: collect a task, make its table, run the models, write the report."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collectors.formats import check_destination
from collectors.running.runner import collect
from collectors.running.settings import take_force_option
from collectors.task import require
from collectors.tasks import DEFAULT_TASK
from collectors.tasks.lookup import TaskChoice, task_class
from pagiclient.outputs import check_output

if TYPE_CHECKING:
    from collectors.reports.findings import Findings


def study(
    out: str | os.PathLike[str], task: TaskChoice = DEFAULT_TASK, **options: Any
) -> "Findings":
    """Run a task, give its trials to the models, and write a report.

    Args:
        out: The folder that gets `recording.jsonl`, `trials.csv` and `report.html`.
        task: The name of a built-in task, a class that derives from `Task`, or its `.py` file.
        **options: The options of `collect`, such as `trials` and `seed`, and the task's settings.
            With `force=True`, a table or a report that pagi did not write is replaced.

    Returns:
        The trials, and what the models found in them.

    Raises:
        InputError: A setting cannot be used, or a file in `out` must not be replaced.
        RecordingError: `out` already has a recording, and `resume=True` was not given.
        Interference: Another controller changed the world during the run.
    """
    kind = task_class(task)
    force = take_force_option(kind, options)
    recording, table, page = (
        Path(out, name) for name in ("recording.jsonl", "trials.csv", "report.html")
    )
    if not (force or recording.exists()):  # without their recording, they could not be remade
        for path in (table, page):
            require(not path.exists(), f"{path} exists. Choose another folder for the study.")
    check_destination(table, force=force)
    check_output(page, force=force)
    collect(kind, recording, **options)

    # Only now, so that a world that cannot be reached is reported without waiting for pandas.
    from collectors.playback.trials import making_player

    with making_player(recording) as get_player:
        from collectors.exports import export
        from collectors.reports.writing import write_report

        export(recording, table, task=kind, force=force)
        return write_report(recording, page, kind, force, get_player)
