"""The same calls, blocking. Each is the async one, run by a `LoopThread`."""

import atexit
import functools
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.client.guy import Guy
from pagiclient.client.items import Items
from pagiclient.client.loop_thread import LoopThread
from pagiclient.client.reflexes import Reflexes, States
from pagiclient.client.world import World, connect
from pagiclient.protocol.messages import Message
from pagiclient.recording import Recorder

_Async = TypeVar("_Async")
_Result = TypeVar("_Result")
_Parameters = ParamSpec("_Parameters")


class _BlockingWrapper(Generic[_Async]):
    def __init__(self, wrapped: _Async, thread: LoopThread) -> None:
        self._wrapped = wrapped
        self._thread = thread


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


class SyncWorld(_BlockingWrapper[World]):
    """A `World` whose calls block. It may be used from several threads at once.

    Ctrl-C cancels the call that it interrupts. In a forked process, calls raise `ConnectionFailed`.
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
        """Remove our reflexes, and leave gently. A `with` block and Python's exit do it too."""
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
    check_sole_control = _direct(World.check_sole_control)
    pending_events = _blocking(World.pending_events)
    wait_for = _blocking(World.wait_for)
    print = _blocking(World.print)
    say = _blocking(World.say)
    load_task = _blocking(World.load_task)
    mark = _blocking(World.mark)

    def events(self, timeout: float | None = None) -> Iterator[Message]:
        return iter(functools.partial(self._next_event, self._wrapped.events(timeout)), None)

    events.__doc__ = World.events.__doc__

    def _next_event(self, listener: AsyncIterator[Message]) -> Message | None:
        return self._thread.call(lambda: anext(listener, None))


def connect_sync(
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    *,
    timeout: float = 5.0,
    record: str | os.PathLike[str] | Recorder | None = None,
) -> SyncWorld:
    """Like `connect`, with calls that block. Use a `with` block or, in a notebook, `close`."""
    return SyncWorld(LoopThread(connect(host, port, timeout=timeout, record=record)).open())
