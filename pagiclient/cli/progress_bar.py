"""The one progress display, on stderr or in a notebook, for work that turns out to be slow."""

import contextlib
import html
import sys
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pagiclient.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_UNSEEN = 1.0
_SECONDS_PER_DRAWING = 0.2
_display = threading.Lock()  # two displays would draw over each other


class Status:
    """How far some work has got. Calling it is cheap, from any thread."""

    def __init__(self, total: int | None) -> None:
        self.done = 0
        self.total = total
        self.note = ""

    def __call__(self, done: int, total: int | None = None, note: str = "") -> None:
        """Report `done` steps in all, with `total` if it was not known before."""
        self.done, self.note = done, note
        if total is not None:
            self.total = total


@contextlib.contextmanager
def progress(title: str, total: int | None = None) -> Iterator[Status]:
    """Show that the block is at work, once it has taken a second, and clear that at its end.

    It yields the callback `report(done, total=None, note="")`, which need never be called.
    Nothing is shown outside a terminal or a notebook, or inside another such block.
    """
    status = Status(total)
    watched = (sys.stderr and sys.stderr.isatty()) or _is_notebook()
    if not watched or not _display.acquire(blocking=False):
        yield status
        return
    finished = threading.Event()
    drawing = threading.Thread(target=_draw, args=(title, status, finished), daemon=True)
    try:
        drawing.start()
        yield status
    finally:
        finished.set()
        _display.release()
        drawing.join()


def _is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def hide_progress() -> None:
    """Show no progress in this process: it is a worker, and its parent has the display."""
    _display.acquire(blocking=False)


def _draw(title: str, status: Status, finished: threading.Event) -> None:
    began = time.monotonic()
    if finished.wait(_SECONDS_UNSEEN):
        return
    if _is_notebook():
        _draw_in_notebook(title, status, finished)
    else:
        _draw_in_terminal(title, status, finished, began)


def _draw_in_notebook(title: str, status: Status, finished: threading.Event) -> None:
    """The browser's own bar, since rich's needs ipywidgets."""

    def content() -> dict[str, str]:
        amount = f' value="{status.done}" max="{status.total}"' if status.total else ""
        before, after = printable(title), _text(status)
        page = f"{html.escape(before)} <progress{amount}></progress> {html.escape(after)}"
        return {"text/plain": f"{before} {after}", "text/html": page}

    shown = sys.modules["IPython"].display.display(content(), raw=True, display_id=True)
    while not finished.wait(_SECONDS_PER_DRAWING):
        shown.update(content(), raw=True)
    shown.update({"text/plain": "", "text/html": ""}, raw=True)


def _draw_in_terminal(title: str, status: Status, finished: threading.Event, began: float) -> None:
    with _new_bar() as bar:
        task = bar.add_task(printable(title), total=status.total, completed=status.done, text="")
        bar.tasks[0].start_time = began
        while not finished.is_set():
            bar.update(task, completed=status.done, total=status.total, text=_text(status))
            bar.refresh()
            finished.wait(_SECONDS_PER_DRAWING)


def _text(status: Status) -> str:
    count = f"{status.done:,}/{status.total:,}" if status.total else f"{status.done:,}"
    return printable(f"{count} {status.note}" if status.done or status.total else status.note)


def _new_bar() -> "Progress":
    from rich import progress as parts
    from rich.console import Console

    return parts.Progress(
        parts.TextColumn("{task.description}", markup=False),
        parts.BarColumn(),
        parts.TimeElapsedColumn(),
        parts.TimeRemainingColumn(),
        parts.TextColumn("{task.fields[text]}", markup=False),
        console=Console(stderr=True, markup=False, emoji=False, highlight=False),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,  # or results would go to stderr
    )
