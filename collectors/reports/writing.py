"""From a recording to its report."""

import logging
import os
from pathlib import Path

from collectors.playback.player import Player
from collectors.playback.trials import GetPlayer, making_player
from collectors.reports.findings import Findings
from collectors.reports.general_sections import general_sections
from collectors.reports.page import report_page
from collectors.reports.section import checked_sections
from collectors.reports.trial_words import describe_trials
from collectors.tables import make_table
from collectors.tables.trials import misfit
from collectors.task import require
from collectors.tasks.lookup import TaskChoice, UnknownTask, recorded_task, task_class
from pagiclient import RecordingError
from pagiclient.cli import progress
from pagiclient.outputs import check_output, write_output
from pagiclient.recording import read_header

_log = logging.getLogger(__name__)


def report(
    recording: str | os.PathLike[str],
    out: str | os.PathLike[str] = "report.html",
    *,
    task: TaskChoice | None = None,
    force: bool = False,
) -> Findings:
    """Write the report of any task's recording as one page, and return what it found.

    Args:
        recording: A file that `collect` or `study` wrote.
        out: Where to write the page. Its name must end in `.html`.
        task: If the task is your own, its class or file. The report then has its own sections too.
        force: Replace `out` even if pagi did not write it. A recording is never replaced.

    Returns:
        The findings in words, with the tables behind them.

    Raises:
        InputError: `out` must not be replaced, or `task` did not make the recording.
        RecordingError: The recording is damaged, or holds no finished trial.
    """
    page = Path(out)
    require(page.suffix.lower() in (".html", ".htm"), f"{page}: the name must end in .html.")
    check_output(page, force=force)
    with making_player(Path(recording)) as get_player:
        return write_report(Path(recording), page, task, force, get_player)


def write_report(
    recording: Path, page: Path, task: TaskChoice | None, force: bool, get_player: GetPlayer
) -> Findings:
    with progress("Writing the report") as status:
        findings = examine(recording, task)

        def player() -> Player | None:
            made = get_player(status)
            describe_trials(made, findings)
            return made if made.choices else None

        write_output(page, report_page(findings, player).encode(), force=force)
    return findings


def examine(recording: str | os.PathLike[str], task: TaskChoice | None = None) -> Findings:
    """Run the models on a recording, seeded by its own seed, and gather the report's sections."""
    kind = None if task is None else task_class(task)
    table = make_table(recording, "trials", kind)
    if not len(table.data):
        raise RecordingError(f"{recording} holds no finished trial.")
    header = read_header(recording)
    maker = recorded_task(header, kind)
    if problem := misfit(maker, table.data):
        _log.warning("The report of %s lacks its task's own part, since %s.", recording, problem)
        maker = UnknownTask(header)
    findings = Findings(Path(recording), table.about["recordings"][0], table.frame(), maker)
    findings.sections += checked_sections("report_sections", maker.report_sections(findings))
    findings.sections += general_sections(findings)
    return findings
