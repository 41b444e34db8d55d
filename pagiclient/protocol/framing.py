"""Cut a byte stream into lines or requests, however TCP has split it.

Bytes map to characters one to one (Latin-1), so that a recording can hold any of them.
"""

import re

from pagiclient.errors import ProtocolError

MAX_LINE = 2**20
_JSON_END = re.compile(r"\}\n(?![,\]])")


def to_bytes(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode("latin-1", "replace")


class LineFramer:
    """Cuts at each newline: for all replies, and for text requests."""

    def __init__(self) -> None:
        self.unfinished = ""

    def feed(self, data: bytes | memoryview, most: int = 0) -> list[str]:
        """Return what is now complete, without newlines; with `most`, keep the rest for later."""
        pieces = self._cut(self.unfinished + str(data, "latin-1"), most)
        self.unfinished = pieces.pop()
        if len(self.unfinished) > MAX_LINE:
            self.unfinished = ""
            raise ProtocolError(
                f"over {MAX_LINE:,} bytes came with no end of line. Is it PAGI World?"
            )
        return pieces

    def _cut(self, text: str, most: int) -> list[str]:
        return text.split("\n", most or -1)


class JsonFramer(LineFramer):
    """Cuts where a brace and a newline meet, unless a list goes on: for JSON requests."""

    def _cut(self, text: str, most: int) -> list[str]:
        if "}" not in text:  # far quicker than the pattern, while an endless line comes in
            return [text]
        *requests, rest = _JSON_END.split(text, most)
        return [*(request + "}" for request in requests), rest]
