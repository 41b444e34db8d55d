"""The two dialects, behind one interface."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from pagiclient.protocol import json_replies, json_requests, text_replies, text_requests
from pagiclient.protocol.commands import Command
from pagiclient.protocol.framing import JsonFramer, LineFramer
from pagiclient.protocol.housekeeping import BARRIER_PREFIX
from pagiclient.protocol.messages import (
    Done,
    Failure,
    Found,
    ItemInfo,
    Message,
    Provenance,
    VisionMap,
)

Dialect = Literal["text", "json"]


_MOST_REMEMBERED, _LONGEST_REMEMBERED = 1024, 512  # requests; characters


class _Parsed(dict[str, Command]):
    """Requests and their commands. A controller repeats most of its requests in every frame."""

    def __init__(self, parse: Callable[[str], Command]) -> None:
        self._parse = parse

    def __missing__(self, request: str) -> Command:
        command = self._parse(request)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(request) <= _LONGEST_REMEMBERED:
            self[request] = command
        return command


class Codec(NamedTuple):
    dialect: Dialect
    # A controller's side.
    encode: Callable[[Command], str]
    decode: Callable[[str], Message]
    # A world's side.
    request_framer: Callable[[], LineFramer]
    parse: Callable[[str], Command]
    render: Callable[[Message], str]
    # How the commonest lines begin, and all that each can be.
    openings: Mapping[str, tuple[type[Message], ...]]

    def __repr__(self) -> str:
        return f"<Codec of the {self.dialect} dialect>"

    def never(self, kind: type[Message]) -> tuple[str, ...]:
        """The beginnings of lines that a reader in search of this kind need not decode."""
        return tuple(
            opening
            for opening, possible in self.openings.items()
            if not any(issubclass(candidate, kind) for candidate in possible)
        )


TEXT = Codec(
    "text",
    text_requests.encode,
    text_replies.decode,
    LineFramer,
    _Parsed(text_requests.parse).__getitem__,
    text_replies.render,
    {
        "MDN,": (VisionMap,),
        "createItem,": (Done, Failure),
        "addForceToItem,": (Done, Failure),
        "getInfoAboutItem,": (ItemInfo, Failure, Provenance),
        f"getInfoAboutItem,{BARRIER_PREFIX}": (Failure,),
    },
)
"""The comma-separated dialect of PAGI World 0.2.5. Give it to `mocks.sim.Game`."""
JSON = Codec(
    "json",
    json_requests.encode,
    json_replies.decode,
    JsonFramer,
    _Parsed(json_requests.parse).__getitem__,
    json_replies.render,
    {
        '{"type":"update","content":"addForceToItem,': (Done,),
        '{"type":"MDN",': (VisionMap,),
        '{"name":': (ItemInfo,),
        '{"type":"errorMsg",': (Failure, Found),
    },
)
"""The JSON dialect of PAGI World's 2018 build. Give it to `mocks.sim.Game`."""
CODECS: dict[str, Codec] = {"text": TEXT, "json": JSON}
