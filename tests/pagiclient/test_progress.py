import io
import sys

import pytest

from pagiclient.cli import progress, progress_bar, remark
from tests.support import wait_until


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def stderr(monkeypatch):
    def replace(stream, seconds_unseen):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("COLUMNS", "120")
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.setattr(progress_bar, "_SECONDS_UNSEEN", seconds_unseen)
        return stream

    return replace


@pytest.mark.parametrize(("total", "count"), [(5000, "1,200/5,000"), (None, "1,200")])
def test_slow_work_is_shown_with_its_text_as_text(stderr, capsys, total, count):
    screen = stderr(Terminal(), 0)
    with progress("[/red] :smile:", total) as report, progress("inner"):
        report(1200, note="hits [/s]\x1b[2J")
        wait_until(lambda: rf"{count} hits [/s]\x1b[2J" in screen.getvalue())
        print("a result")
        remark("a [/b] remark")
    assert "[/red] :smile:" in screen.getvalue()
    assert "\x1b[2Ka [/b] remark\n" in screen.getvalue()  # on a line that was cleared for it
    assert "inner" not in screen.getvalue()
    assert capsys.readouterr().out == "a result\n"


@pytest.mark.parametrize(("stream", "seconds_unseen"), [(Terminal, 60), (io.StringIO, 0)])
def test_nothing_is_shown_for_quick_work_or_in_a_file(stderr, stream, seconds_unseen):
    screen = stderr(stream(), seconds_unseen)
    with progress("Fitting", 2) as report:
        report(1)
    assert screen.getvalue() == ""
