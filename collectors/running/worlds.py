"""What tasks and the Gymnasium environment do alike: find a world, and handle lost replies."""

from collections.abc import Iterable
from pathlib import Path

import mocks
from pagiclient import LoopThread, Message, PagiError, ReplyLost, connect
from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.client.caller_loop import CallerLoop
from pagiclient.recording import Recorder


def chosen_address(host: str | None, port: int | None) -> tuple[str, int] | None:
    """The world's host and port, or None for the embedded simulator if neither is given."""
    if host is None and port is None:
        return None
    return host or DEFAULT_HOST, DEFAULT_PORT if port is None else port


def reach(
    world: "tuple[str, int] | mocks.EmbeddedSimulator",
    timeout: float,
    record: Path | Recorder | None,
) -> LoopThread:
    """A connection, not yet open, to the world at a host and port or to an embedded simulator."""
    if isinstance(world, tuple):
        return LoopThread(connect(*world, timeout=timeout, record=record))
    return CallerLoop(world.connect(timeout=timeout, record=record))


def raise_unless_lost(outcomes: Iterable[Message | PagiError]) -> None:
    """A command whose reply was lost probably ran, and later readings tell what came of it."""
    for outcome in outcomes:
        if isinstance(outcome, PagiError) and not isinstance(outcome, ReplyLost):
            raise outcome
