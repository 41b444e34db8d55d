"""Choose an export's format by its name, and put it in place."""

import importlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pagiclient.errors import InputError
from pagiclient.outputs import check_output, drafts

if TYPE_CHECKING:
    import pyarrow as pa

_MODULES = {".csv": "csv", ".parquet": "parquet", ".xlsx": "excel", ".npz": "npz"}


def check_destination(path: Path, *, force: bool = False) -> None:
    """Raise now, before any slow work, if a table cannot or must not be written to `path`."""
    for target in _files(path):
        check_output(target, force=force)


def write_table(
    table: "pa.Table", about: Mapping[str, Any], path: Path, *, force: bool = False
) -> None:
    """Write `table` in the format that the extension names, with `about` in it or beside it.

    If this fails, an earlier export of that name stays as it was.
    """
    with drafts(*_files(path), force=force) as (draft, *companions):
        writer = importlib.import_module(f"collectors.formats.{_MODULES[path.suffix.lower()]}")
        writer.write(table, about, draft)
        for companion in companions:
            companion.write_bytes(f"{json.dumps(about, indent=2)}\n".encode())


def _files(path: Path) -> list[Path]:
    """The table's file and, for a CSV, the companion that holds `about`."""
    if path.suffix.lower() not in _MODULES:
        raise InputError(f"{path}: the name must end in one of {', '.join(_MODULES)}.")
    return [path, path.with_name(f"{path.name}.json")] if path.suffix.lower() == ".csv" else [path]
