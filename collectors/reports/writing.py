"""From a recording to its report."""

import logging
import os
from pathlib import Path

from collectors.playback.player import Player
from collectors.playback.trials import GetPlayer, making_player
from collectors.reports.findings import Findings
from collectors.reports.model_sections import model_sections
from collectors.reports.page import report_page
from collectors.reports.section import checked_sections
from collectors.reports.trial_words import described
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
        out: The page. It is written whole or not at all.
        task: Your own task's class or file, which adds its counts and sections.
        force: Replace a file that pagi did not write, unless it is a recording.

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
            made.choices = described(made.choices, findings)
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
    findings.sections += [*model_sections(findings)]
    return findings
