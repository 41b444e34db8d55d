"""Read the description that `pagi export` saves with a table. A wrong one is ignored."""

import csv
import io
import json
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.tables.columns import name_key

ROLES = ("feature", "outcome", "bookkeeping")

_MAX_BYTES = 20_000_000


def column_roles(frame: pd.DataFrame) -> dict[str, str | None]:
    """Return the role that `pagi export` saved for each column, under the column's name.

    A role is "feature", "outcome", "bookkeeping", or None for a column that is none of these.
    Columns that were added since are not listed, and a table without roles gives an empty result.
    """
    described = _described(frame.attrs.get("about"), frame.columns)
    roles = {name: column.get("role") for name, column in described.items()}
    roles = {name: role if role in ROLES else None for name, role in roles.items()}
    return roles if any(roles.values()) else {}


def companion_of(path: Path) -> bytes | None:
    """The content of the `NAME.csv.json` beside a table."""
    companion = path.with_name(f"{path.name}.json")
    try:
        return companion.read_bytes() if 0 < companion.stat().st_size <= _MAX_BYTES else None
    except OSError:
        return None


def about_of_sheet(text: bytes) -> str:
    """Turn a workbook's sheet `columns`, given as CSV, into the JSON that `with_about` takes."""
    rows = csv.DictReader(io.StringIO(text[:_MAX_BYTES].decode(errors="replace"), newline=None))
    return json.dumps({"columns": [{key: row[key] or None for key in row} for row in rows]})


def with_about(frame: pd.DataFrame, text: str | bytes | None) -> pd.DataFrame:
    """Put the JSON `text` in the frame's `attrs["about"]`, if it describes this table."""
    try:
        about = json.loads(text or "null")
    except (ValueError, RecursionError):
        return frame
    if _described(about, frame.columns):
        describe_frame(frame, about)
    return frame


def describe_frame(frame: pd.DataFrame, about: dict[str, Any]) -> None:
    """Set the frame's `attrs["about"]`."""
    recordings = about.get("recordings")
    shared = {"recordings": _SharedList(recordings)} if isinstance(recordings, list) else {}
    frame.attrs["about"] = about | shared


class _SharedList(list[Any]):
    """pandas copies `attrs` in every operation, which is slow with a sweep's many recordings."""

    def __deepcopy__(self, memo: object) -> "_SharedList":
        return self


def _described(about: Any, names: "pd.Index[str]") -> dict[str, dict[str, Any]]:
    """Each column's description, or none if `about` is malformed or tells of another table."""
    try:
        columns = {name_key(column["name"]): column for column in about["columns"]}
    except (KeyError, TypeError):
        return {}
    found = {name: columns[key] for name in names if (key := name_key(name)) in columns}
    # The user may have added or dropped columns, but most of the shorter list then still matches.
    # A different table shares only a name or two, such as `trial` and `outcome`.
    return found if len(found) > min(len(names), len(columns)) * 2 / 3 else {}
