"""The main job: collect a task, make its table, run the models, write the report."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collectors.formats import check_destination
from collectors.running.runner import collect
from collectors.running.settings import default_settings
from collectors.task import require
from collectors.tasks import DEFAULT_TASK
from collectors.tasks.lookup import TaskChoice, task_class
from pagiclient.outputs import check_output

if TYPE_CHECKING:
    from collectors.reports.findings import Findings


def study(
    out: str | os.PathLike[str], task: TaskChoice = DEFAULT_TASK, **options: Any
) -> "Findings":
    """Write `recording.jsonl`, `trials.csv` and `report.html` into the folder `out`.

    The task and the options are those of `collect`, and so are the errors. With `force=True`, it
    replaces a table or a report that is not its own.
    """
    kind = task_class(task)
    force = "force" not in default_settings(kind) and options.pop("force", False)
    recording, table, page = (
        Path(out, name) for name in ("recording.jsonl", "trials.csv", "report.html")
    )
    if not (force or recording.exists()):  # then these could not be made again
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
