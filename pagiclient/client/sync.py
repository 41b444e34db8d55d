"""The same calls, blocking. Each is the async one, run by a `LoopThread`."""

import atexit
import functools
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.client.connecting import connect
from pagiclient.client.guy import Guy
from pagiclient.client.items import Items
from pagiclient.client.loop_thread import LoopThread
from pagiclient.client.reflexes import Reflexes, States
from pagiclient.client.world import World
from pagiclient.protocol.messages import Message
from pagiclient.recording import Recorder

_Async = TypeVar("_Async")
_Result = TypeVar("_Result")
_Parameters = ParamSpec("_Parameters")


class _BlockingWrapper(Generic[_Async]):
    def __init__(self, wrapped: _Async, thread: LoopThread) -> None:
        self._wrapped = wrapped
        self._thread = thread

    def __repr__(self) -> str:
        return repr(self._wrapped).replace("<", "<Sync", 1)


def _blocking(
    method: Callable[Concatenate[_Async, _Parameters], Awaitable[_Result]],
) -> Callable[Concatenate[_BlockingWrapper[_Async], _Parameters], _Result]:
    @functools.wraps(method)
    def call(self: _BlockingWrapper[_Async], /, *args: Any, **kwargs: Any) -> _Result:
        return self._thread.call(lambda: method(self._wrapped, *args, **kwargs))

    return call


def _direct(
    method: Callable[Concatenate[_Async, _Parameters], _Result],
) -> Callable[Concatenate[_BlockingWrapper[_Async], _Parameters], _Result]:
    """For a method that never waits, and is safe to call from any thread."""

    @functools.wraps(method)
    def call(self: _BlockingWrapper[_Async], /, *args: Any, **kwargs: Any) -> _Result:
        return method(self._wrapped, *args, **kwargs)

    return call


class SyncGuy(_BlockingWrapper[Guy]):
    __doc__ = Guy.__doc__
    position = _blocking(Guy.position)
    velocity = _blocking(Guy.velocity)
    angle = _blocking(Guy.angle)
    hand_position = _blocking(Guy.hand_position)
    look = _blocking(Guy.look)
    find = _blocking(Guy.find)
    push = _blocking(Guy.push)
    push_hand = _blocking(Guy.push_hand)
    turn = _blocking(Guy.turn)
    jump = _blocking(Guy.jump)
    grip = _blocking(Guy.grip)
    release = _blocking(Guy.release)
    say = _blocking(Guy.say)
    walk_to = _blocking(Guy.walk_to)
    move_hand = _blocking(Guy.move_hand)
    turn_to = _blocking(Guy.turn_to)
    settle = _blocking(Guy.settle)


class SyncItems(_BlockingWrapper[Items]):
    __doc__ = Items.__doc__
    create = _blocking(Items.create)
    info = _blocking(Items.info)
    push = _blocking(Items.push)
    destroy = _blocking(Items.destroy)
    say = _blocking(Items.say)
    drop = _blocking(Items.drop)


class SyncStates(_BlockingWrapper[States]):
    __doc__ = States.__doc__
    set = _blocking(States.set)
    clear = _blocking(States.clear)
    active = _blocking(States.active)


class SyncReflexes(_BlockingWrapper[Reflexes]):
    __doc__ = Reflexes.__doc__
    add = _blocking(Reflexes.add)
    remove = _blocking(Reflexes.remove)
    active = _blocking(Reflexes.active)


class _SyncListener(_BlockingWrapper[AsyncIterator[Message]], Iterator[Message]):
    def __next__(self) -> Message:
        if (event := self._thread.call(lambda: anext(self._wrapped, None))) is None:
            raise StopIteration
        return event


class SyncWorld(_BlockingWrapper[World]):
    """A world whose calls block until they are done. `connect_sync` gives you one.

    It has every call of [`World`][pagiclient.World], and you make them without `await`. Several
    threads may use it at once. Ctrl+C cancels the call that it interrupts. In a forked process,
    calls raise `ConnectionFailed`.

    Attributes:
        guy: PAGI guy's body, hands and eyes, with the calls of `Guy`.
        items: The things in the world, with the calls of `Items`.
        states: The flags that reflexes can test, with the calls of `States`.
        reflexes: The rules that the world applies by itself, with the calls of `Reflexes`.
        dialect: How the world writes its messages: "text" or "json".
        source: What is at the other end: "live" for PAGI World, "sim" or "replay".
        origin: For a replay, the source that it was recorded from. Otherwise it equals `source`.
        is_local: Whether the world runs on this machine.
    """

    def __init__(self, thread: LoopThread) -> None:
        world = thread.world
        super().__init__(world, thread)
        self.dialect = world.dialect
        self.source = world.source
        self.origin = world.origin
        self.is_local = world.is_local
        self.guy = SyncGuy(world.guy, thread)
        self.items = SyncItems(world.items, thread)
        self.states = SyncStates(world.states, thread)
        self.reflexes = SyncReflexes(world.reflexes, thread)
        atexit.register(self.close)  # a connection that is just dropped can mute the world

    def close(self) -> None:
        """Remove your reflexes, and close the connection properly.

        The end of a `with` block does this for you, and so does Python when it exits.

        Raises:
            RecordingError: The end of the recording could not be written.
        """
        atexit.unregister(self.close)
        self._thread.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    sense = _blocking(World.sense)
    run = _blocking(World.run)
    attempt = _blocking(World.attempt)
    tick = _blocking(World.tick)
    every_trip = _direct(World.every_trip)
    speed_up_status = _direct(World.speed_up_status)
    check_sole_control = _direct(World.check_sole_control)
    pending_events = _blocking(World.pending_events)
    wait_for = _blocking(World.wait_for)
    print = _blocking(World.print)
    say = _blocking(World.say)
    load_task = _blocking(World.load_task)
    mark = _blocking(World.mark)

    def events(self, timeout: float | None = None) -> Iterator[Message]:
        """Listen for events in a plain `for` loop. `World.events` has the details.

        Args:
            timeout: How many seconds to wait for each event. None waits without limit.

        Raises:
            WorldTimeout: No event came within `timeout`.
            ConnectionFailed: The connection broke. The events before that are given first.
        """
        return _SyncListener(self._wrapped.events(timeout), self._thread)


def connect_sync(
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    *,
    timeout: float = 5.0,
    record: str | os.PathLike[str] | Recorder | None = None,
) -> SyncWorld:
    """Connect to PAGI World, or to one of the servers in `mocks`, with calls that block.

    Use it in a `with` block. In a notebook, you can instead keep the world from cell to cell, and
    call its `close` at the end.

    Args:
        host: The name or address of the world's machine.
        port: The port that the world listens on.
        timeout: How many seconds any one round trip may take. It must be above 0.
        record: A new `.jsonl` or `.jsonl.gz` file in which to record the session.

    Returns:
        The connected world.

    Raises:
        ConnectionFailed: Nothing answers at that address.
        WorldTimeout: The world accepted the connection, but is silent.
        ProtocolError: The world cannot be understood.
        RecordingError: The file `record` already exists, or cannot be written.
        InvalidCommand: The timeout is not above 0.
    """
    return SyncWorld(LoopThread(connect(host, port, timeout=timeout, record=record)).open())
