"""Context managers that say how to use them, when a notebook shows one that was never entered."""

from contextlib import AbstractAsyncContextManager, AbstractContextManager
from typing import Any, TypeVar

_Value = TypeVar("_Value")


class Connection(AbstractAsyncContextManager[_Value]):
    def __init__(self, block: AbstractAsyncContextManager[_Value]) -> None:
        self._block = block

    def __repr__(self) -> str:
        return "<Connection to use in `async with`. For calls that block, use connect_sync.>"

    async def __aenter__(self) -> _Value:
        return await self._block.__aenter__()

    async def __aexit__(self, *exception: Any) -> bool | None:
        return await self._block.__aexit__(*exception)


class EveryTrip(AbstractContextManager[None]):
    def __init__(self, block: AbstractContextManager[None]) -> None:
        self._block = block

    def __repr__(self) -> str:
        return "<Commands for every round trip, which are sent only inside a `with` block>"

    def __enter__(self) -> None:
        self._block.__enter__()

    def __exit__(self, *exception: Any) -> bool | None:
        return self._block.__exit__(*exception)
