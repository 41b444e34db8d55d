"""The requests that our client sends on its own account. None of them changes the world."""

from collections.abc import Callable
from enum import Enum, auto

from pagiclient.protocol.commands import AddForce, Command, ListStates, QueryItem, Sense
from pagiclient.protocol.json_requests import compact

# Both dialects answer it, each in its own way, and it ends any fragment left in their buffers.
PROBE = compact(ListStates())

# A barrier asks about an unused name. The error echoes it, after the replies to all before it.
BARRIER_PREFIX = "pagi-sync-"

SOURCE_QUERY = QueryItem("pagi-source")

# Positions are rarely whole, so they show a decimal comma. The world ignores the suffix, by
# which a replay knows them from the controller's own requests.
LOCALE_QUERIES = (Sense("BP_locale"), Sense("LP_locale"))

# Asks one of our own servers for its journal. Any other world ignores an unknown effector.
JOURNAL_REQUEST = AddForce("pagi-journal")

# While our simulator is paused, it repeats this line to each client that has sent a barrier.
PAUSE_NOTICE = "pagi-paused"


class Purpose(Enum):
    """Why a controller sent a request."""

    OWN = auto()  # its program asked for it
    PROBE = auto()
    QUESTION = auto()  # about the source or the locale
    JOURNAL = auto()
    FILLER = auto()  # an empty line, or the end of somebody's fragment
    HANDSHAKE_BARRIER = auto()
    BARRIER = auto()  # the only kind that ends one of the program's round trips
    REPEATED_BARRIER = auto()


class PurposeReader:
    """Give it each request of one connection in turn, with the command that it was parsed to."""

    def __init__(self, dialect: str) -> None:
        self._json = dialect == "json"
        self._begun = False  # the program has sent a request of its own
        self._in_handshake = False
        self._last_barrier: Command | None = None

    def read(self, request: str, command: Command) -> Purpose:
        if is_barrier(command):
            purpose = Purpose.HANDSHAKE_BARRIER if self._in_handshake else Purpose.BARRIER
            repeated = command == self._last_barrier
            self._in_handshake, self._last_barrier = False, command
            return Purpose.REPEATED_BARRIER if repeated else purpose
        # Later on, the same bytes are a JSON controller's own question.
        if request == PROBE and not (self._begun and self._json):
            return Purpose.PROBE
        if isinstance(command, AddForce) and command == JOURNAL_REQUEST:
            return Purpose.JOURNAL
        if _is_housekeeping(command):
            self._in_handshake = True
            return Purpose.QUESTION
        if not request or (self._json and request.strip() == "}"):
            return Purpose.FILLER
        self._begun, self._in_handshake = True, False
        return Purpose.OWN


def is_barrier(command: Command) -> bool:
    return isinstance(command, QueryItem) and command.name.startswith(BARRIER_PREFIX)


def asks_for_journal(request: str, parse: Callable[[str], Command]) -> bool:
    return JOURNAL_REQUEST.effector in request and parse(request) == JOURNAL_REQUEST


def is_reserved(name: str) -> bool:
    return name.startswith(BARRIER_PREFIX) or name == SOURCE_QUERY.name


def _is_housekeeping(command: Command) -> bool:
    if isinstance(command, QueryItem):
        return is_reserved(command.name)
    return isinstance(command, Sense) and command in LOCALE_QUERIES
