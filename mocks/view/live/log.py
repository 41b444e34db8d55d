"""The latest lines and remarks, with repeats folded so that a person can read them."""

import itertools
import time
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

from mocks.sim.game import Game
from pagiclient.protocol import messages as m
from pagiclient.protocol.commands import Command, DestroyItem, Ignored, Malformed, QueryItem, Sense
from pagiclient.protocol.housekeeping import LOCALE_QUERIES, PROBE, is_reserved
from pagiclient.text import printable

MAX_ENTRIES = 200  # ordinary lines kept; as many again are kept for events, errors and remarks
MAX_TEXT = 600
FOLD_SECONDS = 1.0  # a line that comes again within this time counts as a repeat

Kind = Literal["command", "reply", "event", "error", "remark", "operator"]
_WHO = {"B": "his body", "L": "his left hand", "R": "his right hand", "O": "an object"}
_DID = {"E": "entered", "X": "left", "G": "gripped in", "R": "let go in"}
_WITHOUT_NUMBERS = str.maketrans("", "", "0123456789.-+eE")


@dataclass(slots=True)
class _Entry:
    number: int
    kind: Kind
    note: str
    text: str = ""
    count: int = 0
    world_time: float = 0.0
    heard_at: float = 0.0
    revision: int = 0


class Log:
    """A game's listener. It runs inside every frame, so it does as little as it can."""

    def __init__(self, game: Game) -> None:
        self.revision = 0
        self._game = game
        self._traffic: OrderedDict[int, _Entry] = OrderedDict()
        self._notable: OrderedDict[int, _Entry] = OrderedDict()
        self._latest: dict[Hashable, _Entry] = {}
        self._locale_replies = 0

    def request(self, line: str, command: Command) -> None:
        """Those that our client sends on its own account are left out, and so are their replies."""
        match command:
            case QueryItem(name) if is_reserved(name):
                pass
            case Malformed() if line == PROBE:
                pass
            case Sense() if command in LOCALE_QUERIES:
                self._locale_replies += 1
            case _ if not isinstance(command, Ignored):
                self._add("command", line.strip())

    def message(self, line: str, message: m.Message) -> None:
        if isinstance(message, m.Vector) and self._locale_replies:
            self._locale_replies -= 1
        elif isinstance(message, m.Reading):
            self._add("reply", line, gist=message.code.translate(_WITHOUT_NUMBERS))
        elif isinstance(message, m.Event):
            self._add("event", line, gist=line[:MAX_TEXT], note=_meaning(message))
        elif isinstance(message, m.Failure):
            self._failure(line, message)
        elif not isinstance(message, m.Provenance):
            self._add("reply", line)

    def remark(self, text: str) -> None:
        self._add("remark", text)

    def operator(self, text: str) -> None:
        self._add("operator", text, gist=text)

    def since(self, revision: int) -> list[dict[str, Any]]:
        """The entries that are new or have changed, the latest last."""
        changed = [
            entry
            for entries in (self._traffic, self._notable)
            for entry in itertools.takewhile(
                lambda entry: entry.revision > revision, reversed(entries.values())
            )
        ]
        return [
            {
                "number": entry.number,
                "kind": entry.kind,
                "text": printable(entry.text),
                "note": entry.note,
                "count": entry.count,
                "time": entry.world_time,
            }
            for entry in sorted(changed, key=lambda entry: entry.revision)
        ]

    def _failure(self, line: str, failure: m.Failure) -> None:
        subject = failure.subject or ""
        if is_reserved(subject) or failure.detail == PROBE:
            return
        if failure.verb == DestroyItem.verb and subject.startswith("pagi-"):
            self._add("reply", line)  # a task clears away its items, whether they are there or not
        else:
            self._add("error", line, note=failure.reason.value)

    def _add(self, kind: Kind, text: str, gist: str = "", note: str = "") -> None:
        if len(text) > MAX_TEXT:
            text = text[:MAX_TEXT] + "…"
        key, now = (kind, gist or text.translate(_WITHOUT_NUMBERS)), time.monotonic()
        self.revision += 1
        entry = self._latest.get(key)
        if entry is None or now - entry.heard_at > FOLD_SECONDS:
            if len(self._latest) > 10 * MAX_ENTRIES:
                self._latest.clear()
            entry = self._latest[key] = _Entry(self.revision, kind, note)
        entry.text, entry.world_time = text, self._game.world.now
        entry.heard_at, entry.revision = now, self.revision
        entry.count += 1
        entries = self._traffic if kind in ("command", "reply") else self._notable
        entries[entry.number] = entry
        entries.move_to_end(entry.number)
        if len(entries) > MAX_ENTRIES:
            entries.popitem(last=False)


def _meaning(event: m.Event) -> str:
    match event:
        case m.Reward(amount, sensor):
            return f"a reward of {amount:g}, nearest to the sensor B{sensor}"
        case m.Trigger(_, code):
            return f"{_WHO[code[0]]} {_DID[code[1]]} a trigger box"
        case m.OperatorText():
            return "typed by the operator"
    return "a reflex fired"
