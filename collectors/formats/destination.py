"""Put an export or a report in place whole or not at all."""

import errno
import importlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pagiclient.recording import is_recording

if TYPE_CHECKING:
    import pyarrow as pa

_MODULES = {".csv": "csv", ".parquet": "parquet", ".xlsx": "excel", ".npz": "npz"}


def check_destination(path: Path) -> None:
    """Raise now, before any slow work, if a table cannot or must not be written to `path`."""
    if path.suffix.lower() not in _MODULES:
        raise ValueError(f"{path}: the name must end in one of {', '.join(_MODULES)}.")
    for target in filter(None, (path, _sidecar(path))):
        check_writable(target)


def check_writable(path: Path) -> None:
    """Raise if no file can be put at `path`, or if a recording is there."""
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if nearest != path and not nearest.is_dir():
        raise _os_error(errno.ENOTDIR, nearest)
    if path.is_dir():
        raise _os_error(errno.EISDIR, path)
    if path.is_file() and is_recording(path):
        raise ValueError(f"{path} is a recording, and is never overwritten. Choose another name.")
    if not os.access(nearest, os.W_OK):
        raise _os_error(errno.EACCES, nearest)


def write_whole(content: bytes, path: Path) -> None:
    """If this fails, an earlier file of that name stays as it was."""
    check_writable(path)
    with _workspace(path) as folder:
        (folder / "draft").write_bytes(content)
        _replace(folder / "draft", path)


def write_table(table: "pa.Table", about: Mapping[str, Any], path: Path) -> None:
    """Write `table` in the format that the extension names, with `about` in it or beside it.

    If this fails, an earlier export of that name stays as it was.
    """
    check_destination(path)
    writer = importlib.import_module(f"collectors.formats.{_MODULES[path.suffix.lower()]}")
    about_text = json.dumps(about, indent=2) + "\n"
    with _workspace(path) as folder:
        draft = folder / "table"
        writer.write(table, about, draft)
        if (sidecar := _sidecar(path)) is None:
            _replace(draft, path)
            return
        # Two files cannot change at once, so the small one goes first and can be put back.
        (folder / "about").write_bytes(about_text.encode())
        earlier = shutil.copy2(sidecar, folder / "earlier") if sidecar.exists() else None
        _replace(folder / "about", sidecar)
        try:
            _replace(draft, path)
        except BaseException:
            if earlier:
                _replace(Path(earlier), sidecar)
            else:
                sidecar.unlink()
            raise


def _sidecar(path: Path) -> Path | None:
    return path.with_name(f"{path.name}.json") if path.suffix.lower() == ".csv" else None


@contextmanager
def _workspace(path: Path) -> Iterator[Path]:
    """A folder for drafts on the same disk as `path`, whose name the user sees in any OSError."""
    # Not from tempfile: on Windows, files moved out of its folders stay private to their owner.
    folder = path.resolve().with_name(f".export-{secrets.token_hex(4)}")
    try:
        folder.mkdir(parents=True)
        yield folder
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _replace(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())  # or a power cut could leave an empty file in the old one's place
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target.resolve())


def _os_error(code: int, path: Path) -> OSError:
    return OSError(code, os.strerror(code), str(path))
