"""Keep what nobody asked for until listeners read it, in bounded memory."""

import asyncio
import logging
from collections import deque
from typing import Self

from pagiclient.errors import PagiError, WorldTimeout
from pagiclient.protocol.messages import Dropped, Message

MAX_MESSAGES = 10_000
MAX_CHARACTERS = 2**23
_log = logging.getLogger(__name__)


class Inbox:
    """The latest messages, numbered from 0. Each listener keeps the number of its next one."""

    def __init__(self) -> None:
        self.received = 0
        self.furthest_read = 0
        self.ended = False
        self.error: PagiError | None = None
        self.changed = asyncio.Event()
        self._messages: deque[tuple[Message, int]] = deque()
        self._characters = 0
        self._warned = False

    def put(self, message: Message, characters: int) -> None:
        self._messages.append((message, characters))
        self._characters += characters
        self.received += 1
        while len(self._messages) > MAX_MESSAGES or self._characters > MAX_CHARACTERS:
            self._characters -= self._messages.popleft()[1]
        if self._oldest() > self.furthest_read and not self._warned:
            self._warned = True
            _log.warning("Events come faster than world.events() is read; the oldest are dropped.")
        self.changed.set()

    def end(self, error: PagiError | None) -> None:
        """Listeners get what is left, and then stop or raise `error`."""
        if not self.ended:
            self.ended, self.error = True, error
            self.changed.set()

    def read(self, position: int) -> tuple[Message, int]:
        """The message at `position`, or `Dropped` if it is gone, and the position of the next."""
        missed = self._oldest() - position
        message = Dropped(missed) if missed > 0 else self._messages[-missed][0]
        position += max(missed, 1)
        self.furthest_read = max(self.furthest_read, position)
        return message, position

    def _oldest(self) -> int:
        return self.received - len(self._messages)


class Listener:
    """Reads each message in turn, from the first that no listener has read yet."""

    def __init__(self, inbox: Inbox, timeout: float | None = None) -> None:
        self._inbox = inbox
        self._timeout = timeout
        self._position = inbox.furthest_read

    def __repr__(self) -> str:
        return (
            f"<Listener to loop over, with {self._inbox.received - self._position} events waiting>"
        )

    def poll(self) -> Message | None:
        """The next message if it is already here."""
        if self._position == self._inbox.received:
            return None
        message, self._position = self._inbox.read(self._position)
        return message

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Message:
        while (message := self.poll()) is None:
            if self._inbox.ended:
                raise self._inbox.error or StopAsyncIteration
            self._inbox.changed.clear()
            try:
                async with asyncio.timeout(self._timeout):
                    await self._inbox.changed.wait()
            except TimeoutError:
                raise WorldTimeout(f"No event came within {self._timeout:g} s.") from None
        return message
