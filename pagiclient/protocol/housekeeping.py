"""The requests that our client sends on its own account. None of them changes the world."""

from pagiclient.protocol.commands import Command, ListStates, QueryItem, Sense
from pagiclient.protocol.json_requests import compact

# Both dialects answer it, each in its own way, and it ends any fragment left in their buffers.
PROBE = compact(ListStates())

# A barrier asks about an unused name. The error echoes it, after the replies to all before it.
BARRIER_PREFIX = "pagi-sync-"

SOURCE_QUERY = QueryItem("pagi-source")

# Positions are rarely whole, so they show a decimal comma. The world ignores the suffix, by
# which a replay knows them from the controller's own requests.
LOCALE_QUERIES = (Sense("BP_locale"), Sense("LP_locale"))


def is_barrier(command: Command) -> bool:
    return isinstance(command, QueryItem) and command.name.startswith(BARRIER_PREFIX)


def is_reserved(name: str) -> bool:
    return name.startswith(BARRIER_PREFIX) or name == SOURCE_QUERY.name


def is_housekeeping(command: Command) -> bool:
    if isinstance(command, QueryItem):
        return is_reserved(command.name)
    return isinstance(command, Sense) and command in LOCALE_QUERIES
