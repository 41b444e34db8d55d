"""The main job: collect the floating task, make its table, run both models, write the report."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from collectors.formats import check_destination
from collectors.runner import collect
from collectors.task import require
from pagiclient.outputs import check_output

if TYPE_CHECKING:
    from collectors.findings import Findings


def study(
    out: str | os.PathLike[str],
    *,
    trials: int | None = None,
    seed: int | None = None,
    **options: Any,
) -> "Findings":
    """Write `recording.jsonl`, `trials.csv` and `report.html` into the folder `out`.

    It runs 300 trials unless told otherwise. The other options are those of `collect`.
    """
    recording, table, page = (
        Path(out, n) for n in ("recording.jsonl", "trials.csv", "report.html")
    )
    if not recording.exists():  # then these are somebody's own, and cannot be made again
        for path in (table, page):
            require(not path.exists(), f"{path} exists. Choose another folder for the study.")
    check_destination(table)
    check_output(page)
    collect("floating", recording, trials=trials, seed=seed, **options)

    # Only now, so that a world that cannot be reached is reported without waiting for pandas.
    from collectors.exports import export
    from collectors.reports import report

    export(recording, table)
    return report(recording, page)
