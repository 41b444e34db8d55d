"""Everything that a user's mistake, a world or a recording can raise. Anything else is a bug.

PagiError
├── InputError          an argument, a setting or a file name cannot be used
│   └── InvalidCommand  refused before it was sent; the world is untouched
├── CommandFailed       the world answered with an error
│   └── ItemNotFound
├── ReplyLost           the connection is fine, but one answer never came
├── GoalNotReached      a closed-loop helper ran out of tries
├── Interference        another controller has changed the world
├── WorldTimeout        the world did not answer in time
├── ConnectionFailed    no connection, or no longer one
│   ├── ProtocolError   the peer cannot be understood safely
│   └── ReplayMiss      a replay was asked for what it does not hold
├── RecordingError
└── TaskFileError
"""


class PagiError(Exception):
    """The base of all errors that come from a user's mistake, a world or a recording."""


class InputError(PagiError, ValueError):
    """An argument, a setting or a file name cannot be used. The message says why."""


class InvalidCommand(InputError):
    """The command would stall PAGI World, be misread or not work, so it was not sent."""


class CommandFailed(PagiError):
    """The world answered a command with an error."""


class ItemNotFound(CommandFailed):
    """No created item has this name: it never existed, was destroyed, or left the world."""


class ReplyLost(PagiError):
    """The reply to one command never came, although later ones did. The command probably ran."""


class GoalNotReached(PagiError):
    """PAGI guy did not get where a call such as `walk_to` was steering him."""


class Interference(PagiError):
    """Another controller has changed the world, so what was measured since cannot be trusted."""


class WorldTimeout(PagiError, TimeoutError):
    """The world did not answer in time. The connection stays open, in case it recovers."""


class ConnectionFailed(PagiError):
    """The world cannot be reached, or the connection has ended."""


class ProtocolError(ConnectionFailed):
    """The other end sent something that cannot be understood, so the connection was closed."""


class ReplayMiss(ConnectionFailed):
    """A controller did not send the requests that a replay's recording holds, in their order."""


class RecordingError(PagiError):
    """A recording cannot be read or written."""


class TaskFileError(PagiError):
    """A task file or a scene cannot be read. The message says what is wrong with it."""
