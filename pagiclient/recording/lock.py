"""Keep a second writer away from a recording, without keeping readers away.

The lock is on a hidden file beside the recording, because Windows lets nobody else read the
bytes that are locked. A killed writer leaves that file behind, unlocked, and it does no harm.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import portalocker

from pagiclient.errors import RecordingError


def in_use(recording: Path) -> RecordingError:
    return RecordingError(f"{recording} is being written by another program.")


@contextlib.contextmanager
def sole_writer(recording: Path) -> Iterator[None]:
    """Hold the lock, if the disk has locks. Raises `RecordingError` if another writer has it."""
    real = recording.resolve()
    path = real.with_name(f".{real.name}.lock")
    try:
        file = path.open("ab")
    except OSError:
        file = None
    if file is None:
        yield
        return
    with file:
        if not _take(file, path):
            raise in_use(recording)
        try:
            yield
        finally:
            if os.name == "nt":  # Windows removes only closed files, so the next writer's is safe
                file.close()
            with contextlib.suppress(OSError):
                path.unlink()


def _take(file: BinaryIO, path: Path) -> bool:
    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        # The last writer may have removed the file since we opened it.
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except (portalocker.AlreadyLocked, FileNotFoundError):
        return False
    except (portalocker.LockException, OSError):  # some network drives have no locks
        return True
