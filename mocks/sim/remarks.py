"""Say why something fails, where PAGI World's own reply does not."""

import logging
import re
from collections.abc import Callable

from pagiclient.protocol.messages import Message
from pagiclient.text import printable

MAX_REMARKS = 1000
MAX_LENGTH = 400
Remark = Callable[[str], None]

_NUMBERS = re.compile(r"-?\d[\d.]*")
_log = logging.getLogger("mocks.sim")


class ScriptError(Exception):
    """Something on which PAGI World's script throws, perhaps `after` it has sent a line."""

    def __init__(self, cause: str, after: Message | None = None) -> None:
        super().__init__(cause)
        self.after = after


class FormatError(ScriptError):
    """An expression or a condition that PAGI World cannot read."""


class Remarks:
    """Logs each remark once, since a reflex repeats its mistake seventy times a second."""

    def __init__(self) -> None:
        self._made: dict[str, None] = {}

    def __call__(self, remark: str) -> None:
        if len(remark) > MAX_LENGTH:
            remark = f"{remark[: MAX_LENGTH // 2]}...{remark[-MAX_LENGTH // 2 :]}"
        cause = _NUMBERS.sub("", remark)  # a controller repeats a mistake with new numbers
        if cause in self._made:
            return
        if len(self._made) == MAX_REMARKS:
            del self._made[next(iter(self._made))]
        self._made[cause] = None
        _log.warning("%s", printable(remark))
