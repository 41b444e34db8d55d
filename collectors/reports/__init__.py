"""One self-contained page about a floating recording."""

import os
from pathlib import Path

from collectors.findings import Findings, examine
from collectors.reports.page import render
from collectors.task import require
from pagiclient.outputs import check_output, write_output


def report(
    recording: str | os.PathLike[str], out: str | os.PathLike[str] = "report.html"
) -> Findings:
    """Run both models on a floating recording, write its report, and return what they found.

    The page is written whole or not at all, and never over a recording.
    """
    page = Path(out)
    check_output(page)
    require(page.suffix.lower() in (".html", ".htm"), f"{page}: the name must end in .html.")
    findings = examine(recording)
    write_output(page, render(findings).encode())
    return findings
