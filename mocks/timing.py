"""Waits that keep to the millisecond on every system."""

import asyncio
import time

_TIMER_ERROR = 0.032  # on Windows, asyncio's timers can be two ticks of 16 ms out


async def sleep_until(deadline: float) -> None:
    """Wait until `time.perf_counter()` reaches the deadline. Always lets other tasks run."""
    await asyncio.sleep(deadline - time.perf_counter() - _TIMER_ERROR)
    while (left := deadline - time.perf_counter()) > 0:
        await asyncio.to_thread(time.sleep, left)


async def sleep(seconds: float) -> None:
    await sleep_until(time.perf_counter() + seconds)
