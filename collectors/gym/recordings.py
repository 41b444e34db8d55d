"""Give each environment its own recording file, even if several processes make environments."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from pagiclient import RecordingError

NUMBER = "{}"


def numbered(record: str | os.PathLike[str]) -> str:
    """The name with a place for a number: run.jsonl.gz becomes run-{}.jsonl.gz."""
    path = Path(record)
    if NUMBER in path.name:
        return str(path)
    stem, dot, suffixes = path.name.rpartition(".jsonl")
    return str(
        path.with_name(f"{stem}-{NUMBER}{dot}{suffixes}" if dot else f"{path.name}-{NUMBER}")
    )


@contextlib.contextmanager
def claimed(record: str | os.PathLike[str]) -> Iterator[Path]:
    """Make a new, empty file, with the lowest free number in the place of any {} in its name.

    It is removed again if it stays empty. Raises `RecordingError` if it cannot be made.
    """
    path = _create(Path(record))
    try:
        yield path
    finally:
        with contextlib.suppress(OSError):
            if not path.stat().st_size:
                path.unlink()


def _create(wanted: Path) -> Path:
    numbers = itertools.count(1) if NUMBER in wanted.name else [1]
    try:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        for number in numbers:
            path = wanted.parent / wanted.name.replace(NUMBER, str(number))
            with contextlib.suppress(FileExistsError):
                path.touch(exist_ok=False)  # if several processes try this name, only one gets it
                return path.absolute()
    except OSError as error:
        raise RecordingError(f"{wanted} cannot be written: {error.strerror}.") from error
    raise RecordingError(
        f"{wanted} exists, and a recording never replaces a file. For several environments or "
        f'runs, give record="{numbered(wanted)}": each then takes the lowest free number.'
    )
