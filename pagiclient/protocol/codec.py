"""The two dialects, behind one interface."""

import functools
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


def _remembering(parse: Callable[[str], Command]) -> Callable[[str], Command]:
    """A controller repeats most of its requests in every frame, and commands never change."""
    remembered = functools.lru_cache(_MOST_REMEMBERED)(parse)
    return lambda request: (parse if len(request) > _LONGEST_REMEMBERED else remembered)(request)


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
    _remembering(text_requests.parse),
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
    _remembering(json_requests.parse),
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
