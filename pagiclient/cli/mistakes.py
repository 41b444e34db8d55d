"""Tell a user's mistake, which gets one plain message, from a bug, which keeps its traceback."""

import sys
import traceback
from pathlib import Path

from pagiclient.errors import ConnectionFailed, Interference, PagiError, WorldTimeout

USER_MODULE = "pagi_task"  # the name under which a command runs a user's Python file
_NO_FAULT_OF_THE_CODE = ConnectionFailed, Interference, WorldTimeout


def plain_message(error: Exception) -> str | None:
    """What to tell the user, or None for a bug."""
    own = _user_frames(error)
    if not isinstance(error, PagiError) and (own or not isinstance(error, OSError)):
        return None
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    lines = [str(error)]
    refuses_an_option = any(frame.name == "__post_init__" for frame in own)
    if own and not refuses_an_option and not isinstance(error, _NO_FAULT_OF_THE_CODE):
        lines.append(f"At {own[-1].filename}, line {own[-1].lineno}: {own[-1].line}")
    return "\n".join((*lines, *getattr(error, "__notes__", ())))


def _user_frames(error: Exception) -> list[traceback.FrameSummary]:
    """Those in the user's file, and in the files beside it, which it may import."""
    if not (file := getattr(sys.modules.get(USER_MODULE), "__file__", None)):
        return []
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if Path(frame.filename).parent == Path(file).parent]
