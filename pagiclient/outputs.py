"""Put exports, reports and pictures in place: whole or not at all, and over nobody's own file.

Each folder that is written to has a list, `.pagi-written`, of the SHA-256 and the name of what was
written there. A file that does not match its last line in the list is the user's own.
"""

import contextlib
import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from pagiclient.errors import InputError
from pagiclient.recording import is_recording
from pagiclient.text import printable

WRITTEN_LIST = ".pagi-written"


def check_output(path: Path, *, force: bool = False) -> None:
    """Raise now, before any slow work, if nothing can or may be written to `path`.

    Raises `InputError` if a recording is there or, without `force`, any file but one that was
    written here and has not changed since. Raises `OSError` if the place cannot be written to.
    """
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if nearest != path and not nearest.is_dir():
        raise _os_error(errno.ENOTDIR, nearest)
    if path.is_dir():
        raise _os_error(errno.EISDIR, path)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file. Choose another name.")
    if path.exists() and is_recording(path):
        raise InputError(f"{path} is a recording, and is never overwritten. Choose another name.")
    if not os.access(nearest, os.W_OK):
        raise _os_error(errno.EACCES, nearest)
    if path.exists() and not force and _listed_digest(path.resolve()) != _digest(path):
        raise InputError(
            f"{path} exists, and pagi did not write it or it has been changed since. Choose "
            "another name, or replace it with --force (force=True in Python)."
        )


def write_output(path: Path, content: bytes, *, force: bool = False) -> None:
    """Write `content` to `path`. It raises as `check_output` does, and then changes nothing."""
    with drafts(path, force=force) as (draft,):
        draft.write_bytes(content)


@contextlib.contextmanager
def drafts(*paths: Path, force: bool = False) -> Iterator[list[Path]]:
    """Yield a path to write to for each of `paths`, and put all in place if the block succeeds.

    A draft has its file's name, in a folder that may be used for scratch files. Name the largest
    file first. It raises as `check_output` does, and after any error the earlier files are intact.
    """
    for path in paths:
        check_output(path, force=force)
    with _scratch_folder(paths[0]) as folder:
        written = [folder / path.name for path in paths]
        yield written
        for path in paths:  # again, since writing may have taken minutes
            check_output(path, force=force)
        digests = [*map(_digest, written)]
        _replace_all(written, [path.resolve() for path in paths])
        for path, digest in zip(paths, digests, strict=True):
            _add_to_list(path.resolve(), digest)


@contextlib.contextmanager
def _scratch_folder(path: Path) -> Iterator[Path]:
    """A folder on the same disk as `path`, whose name the user sees in any OSError."""
    # Not from tempfile: on Windows, files moved out of its folders stay private to their owner.
    folder = path.resolve().with_name(f".pagi-{secrets.token_hex(4)}")
    try:
        folder.mkdir(parents=True)
        yield folder
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _replace_all(written: list[Path], targets: list[Path]) -> None:
    """Files cannot change at once, so the small ones go first and can be put back."""
    with contextlib.ExitStack() as undo:
        for draft, target in zip(written[1:], targets[1:], strict=True):
            earlier = draft.with_name(f"{draft.name}.earlier")
            if target.exists():
                shutil.copy2(target, earlier)
                undo.callback(earlier.replace, target)
            else:
                undo.callback(target.unlink, missing_ok=True)
            _replace(draft, target)
        _replace(written[0], targets[0])
        undo.pop_all()


def _replace(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())  # or a power cut could leave an empty file in the old one's place
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _listed_digest(path: Path) -> str | None:
    try:
        lines = path.with_name(WRITTEN_LIST).read_text("utf-8", "replace").splitlines()
    except FileNotFoundError:
        return None
    ending = f"  {printable(path.name)}"
    return next((line[:64] for line in reversed(lines) if line[64:] == ending), None)


def _add_to_list(path: Path, digest: str) -> None:
    """Append, so that programs that write to one folder at once keep each other's lines."""
    with contextlib.suppress(PermissionError):  # another user's list: the next run needs --force
        if _listed_digest(path) != digest:
            with path.with_name(WRITTEN_LIST).open("a", encoding="utf-8") as file:
                file.write(f"{digest}  {printable(path.name)}\n")


def _os_error(code: int, path: Path) -> OSError:
    return OSError(code, os.strerror(code), str(path))
