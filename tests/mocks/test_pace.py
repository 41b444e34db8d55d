"""The paced simulator is never quicker than PAGI World. How near it comes is a benchmark."""

import asyncio
import time

import pytest

import mocks
from mocks import timing
from tests.support import Controller


@pytest.fixture
def windows_clock(monkeypatch):
    """`time.monotonic` ticks every 16 ms, and asyncio fires its timers that much early."""
    tick, exact, init = 1 / 64, time.perf_counter, asyncio.BaseEventLoop.__init__

    def coarse_init(loop):
        init(loop)
        loop._clock_resolution = tick

    monkeypatch.setattr(time, "monotonic", lambda: exact() // tick * tick)
    monkeypatch.setattr(asyncio.BaseEventLoop, "__init__", coarse_init)


def test_a_wait_never_ends_early(windows_clock):
    async def waited(seconds):
        start = time.perf_counter()
        await timing.sleep(seconds)
        return time.perf_counter() - start

    async def all_at_once():
        return await asyncio.gather(*map(waited, lengths))

    lengths = [n / 1000 for n in range(1, 60, 3)]
    assert all(map(float.__ge__, asyncio.run(all_at_once()), lengths))


def test_frames_come_at_most_70_a_second(windows_clock):
    with mocks.simulator(lockstep=False) as server, Controller(server.port) as controller:
        start = time.perf_counter()
        for _ in range(21):
            controller.ask("print,a")
        assert time.perf_counter() - start > 19 / 70


def test_lines_go_out_at_most_1000_a_second(windows_clock):
    with mocks.simulator(lockstep=False) as server, Controller(server.port) as controller:
        start = time.perf_counter()
        controller.send("print,a\n" * 200)
        assert [controller.read() for _ in range(200)] == ["print,OK"] * 200
        assert time.perf_counter() - start > 0.2


@pytest.mark.parametrize(("chance", "writes", "lost"), [(0, True, 0), (1, False, 0), (1, True, 1)])
def test_a_write_in_mid_flush_loses_a_line_only_as_a_fault(chance, writes, lost):
    faults = mocks.Faults(lose_on_write=chance)
    with mocks.simulator(lockstep=False, faults=faults) as server, Controller(server.port) as it:
        assert it.ask("print,a\n" * 400 + "getActiveReflexes") == "print,OK"
        it.send("\n" * writes)
        assert len([*iter(it.read, "activeReflexes")]) == 399 - lost
