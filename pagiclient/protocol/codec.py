"""The two dialects, behind one interface."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pagiclient.protocol import json_replies, json_requests, text_replies, text_requests
from pagiclient.protocol.commands import Command
from pagiclient.protocol.framing import JsonFramer, LineFramer
from pagiclient.protocol.messages import Message

Dialect = Literal["text", "json"]


class Codec(NamedTuple):
    dialect: Dialect
    # A controller's side.
    encode: Callable[[Command], str]
    decode: Callable[[str], Message]
    # A world's side.
    request_framer: Callable[[], LineFramer]
    parse: Callable[[str], Command]
    render: Callable[[Message], str]


TEXT = Codec(
    "text",
    text_requests.encode,
    text_replies.decode,
    LineFramer,
    text_requests.parse,
    text_replies.render,
)
JSON = Codec(
    "json",
    json_requests.encode,
    json_replies.decode,
    JsonFramer,
    json_requests.parse,
    json_replies.render,
)
CODECS: dict[str, Codec] = {"text": TEXT, "json": JSON}
