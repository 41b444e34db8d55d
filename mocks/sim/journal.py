"""All that has happened to a game, from which it can be made again.

An entry is a request, the seconds of a frame, or a list that docs/recording.md describes.
"""

from enum import Enum, auto
from typing import Any

from pagiclient.recording.files import ToldFiles
from pagiclient.recording.journal import GAP, note_line
from pagiclient.scenes import Setup

Entry = str | float | list[Any]

MAX_CHARACTERS = 2**23  # that one backlog may hold
_LONGEST_REQUEST = 2**16  # so that a note fits in a line
_NOTE_CHARACTERS = 2**15
_PER_ENTRY = 20  # characters counted for each entry; about the length of a frame's time


class Frames(Enum):
    """Which frames a backlog keeps. A paced world makes too many to keep each one."""

    EACH = auto()
    SUMS = auto()  # frames that follow each other are added up into one entry
    NONE = auto()


class Backlog:
    """Entries that somebody has yet to be told. Past its limit, it holds only a gap."""

    def __init__(self, frames: Frames) -> None:
        self.entries: list[Entry] = []
        self._frames = frames
        self._characters = 0
        self._told = ToldFiles()

    def add(self, entry: Entry, characters: int) -> None:
        if not (isinstance(entry, str) or self._needs_own_place(entry)):
            return
        self._characters += characters
        if self._characters <= MAX_CHARACTERS:
            self.entries.append(entry)
        elif self.entries != [GAP]:
            self.entries, self._told = [GAP], ToldFiles()

    def _needs_own_place(self, entry: float | list[Any]) -> bool:
        if isinstance(entry, list):
            return entry[0] not in ("image", "task") or self._told.is_news(*entry)
        if self._frames is Frames.SUMS and self.entries and isinstance(self.entries[-1], float):
            self.entries[-1] += entry
            return False
        return self._frames is not Frames.NONE

    def take(self) -> list[Entry]:
        entries, self.entries, self._characters = self.entries, [], 0
        return entries


class Journal:
    def __init__(self, paced: bool) -> None:
        self._frames = Frames.SUMS if paced else Frames.EACH
        # The backlog of the client that is being served. It is not told of its own requests and
        # frames.
        self.author: Backlog | None = None
        self._history = Backlog(self._frames)
        self.followers: list[Backlog] = []

    def add(self, entry: Entry) -> None:
        if isinstance(entry, str):  # nearly every entry is a request, so this case is kept quick
            characters = _PER_ENTRY + len(entry)
            entry = entry if characters < _LONGEST_REQUEST else GAP
        else:
            characters = _size(entry)
        self._history.add(entry, characters)
        for follower in self.followers:
            if follower is not self.author or isinstance(entry, list):
                follower.add(entry, characters)

    def restart(self) -> None:
        """The game is as new, so its history is of no more use."""
        self.add(["restart"])
        self._history = Backlog(self._frames)

    def past(self, setup: Setup | None) -> list[Entry]:
        return [["start", setup and setup.to_data()], *self._history.entries]


def note_lines(entries: list[Entry], frame: int | None, **facts: object) -> list[str]:
    """As many notes as the entries need. The first holds the facts."""
    place = {} if frame is None else {"frame": frame}
    lines, first, characters = [], 0, 0
    for number, entry in enumerate(entries):
        if characters > _NOTE_CHARACTERS:
            lines.append(note_line({**place, **facts, "entries": entries[first:number]}))
            first, characters, facts = number, 0, {}
        characters += _size(entry)
    return [*lines, note_line({**place, **facts, "entries": entries[first:]})]


def _size(entry: Entry) -> int:
    if isinstance(entry, str):
        return _PER_ENTRY + len(entry)
    return _PER_ENTRY + (len(str(entry)) if isinstance(entry, list) else 0)
