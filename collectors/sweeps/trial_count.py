"""Show how many trials a sweep has finished, by reading its recordings as they grow.

The folder is all that the workers share with this process, since they may be on other machines.
"""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from pagiclient.cli import progress
from pagiclient.recording import marks
from pagiclient.recording.reader import mark_signature

_SECONDS_BETWEEN_COUNTS = 1.0


class TrialCount:
    """Counts the finished trials of some runs.

    Args:
        missing: How many trials each recording still lacks.
        total: How many trials the whole sweep has.
    """

    def __init__(self, missing: Mapping[Path, int], total: int) -> None:
        self.total, self._missing = total, dict(missing)
        self._read_to = {path: path.stat().st_size for path in missing if path.exists()}

    def update(self) -> int:
        """Read on in the unfinished recordings, and return how many trials are finished."""
        for path in filter(self._missing.get, self._missing):
            with contextlib.suppress(OSError):  # its run may not have begun
                self._missing[path] = max(0, self._missing[path] - self._new_trials(path))
        return self.total - sum(self._missing.values())

    def _new_trials(self, path: Path) -> int:
        with path.open("rb") as file:
            file.seek(self._read_to.get(path, 0))
            lines = file.read().rpartition(b"\n")[0]  # the last may be half written
        self._read_to[path] = self._read_to.get(path, 0) + len(lines)
        return lines.count(mark_signature(marks.TRIAL))


@contextlib.contextmanager
def showing_progress(title: str, count: TrialCount) -> Iterator[None]:
    """Keep a progress display up to date while the block runs."""
    is_over = threading.Event()

    def keep_counting() -> None:
        while not is_over.wait(_SECONDS_BETWEEN_COUNTS):
            status(count.update(), note="trials")

    with progress(title, count.total) as status:
        counting = threading.Thread(target=keep_counting, daemon=True)
        counting.start()
        try:
            yield
        finally:
            is_over.set()
            counting.join()
