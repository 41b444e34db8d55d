"""One self-contained page about a floating recording."""

import os
from pathlib import Path

from collectors.findings import Findings, examine
from collectors.formats.destination import check_writable, write_whole
from collectors.reports.page import render
from collectors.task import require

__all__ = ["report", "write_report"]


def report(
    recording: str | os.PathLike[str], out: str | os.PathLike[str] = "report.html"
) -> Findings:
    """Run both models on a floating recording, write its report, and return what they found."""
    _check_destination(Path(out))
    findings = examine(recording)
    write_report(findings, out)
    return findings


def write_report(findings: Findings, path: str | os.PathLike[str]) -> None:
    """Write the page whole or not at all, and never over a recording."""
    _check_destination(Path(path))
    write_whole(render(findings).encode(), Path(path))


def _check_destination(path: Path) -> None:
    check_writable(path)
    require(path.suffix.lower() in (".html", ".htm"), f"{path}: the name must end in .html.")
