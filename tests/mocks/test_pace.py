"""The paced simulator is never quicker than PAGI World. How near it comes is a benchmark."""

import asyncio
import random
import time

import pytest

import mocks
from mocks import timing
from mocks.line_waits import LineWaits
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


@pytest.mark.parametrize(("chance", "writes", "lost"), [(1, False, 0), (1, True, 1)])
def test_a_fault_makes_each_write_in_mid_flush_lose_a_line(chance, writes, lost):
    faults = mocks.Faults(lose_on_write=chance)
    with mocks.simulator(lockstep=False, faults=faults) as server, Controller(server.port) as it:
        assert it.ask("print,a\n" * 400 + "getActiveReflexes") == "print,OK"
        it.send("\n" * writes)
        assert len([*iter(it.read, "activeReflexes")]) == 399 - lost


async def flushes(size, count):
    """The mean seconds and the share of lost lines, if `size` bytes come after the first of 24."""

    async def wait(seconds):
        nonlocal waited
        waited += seconds

    draws, waited, lost = random.Random(1), 0.0, 0
    for _ in range(count):
        waits = LineWaits(draws, lose_on_write=0)
        waits._wait = wait
        for line in range(24):
            lost += not await waits.seems_connected("client")
            if line == 0 and size:
                waits.note_write("client", size)
    return waited / count, lost / count / 24


async def test_unread_input_ends_the_waits_and_loses_about_as_many_lines_as_in_the_game():
    assert await flushes(0, 10) == (pytest.approx(24 / 900, rel=0.02), 0)
    seconds, share_lost = await flushes(1, 1000)
    assert seconds > 0.025
    assert 0.004 < share_lost < 0.015
    seconds, share_lost = await flushes(1024, 2000)
    assert seconds < 0.004
    assert 0.0005 < share_lost < 0.002


@pytest.mark.parametrize("flush_first", [False, True])
def test_a_reward_leads_a_frames_replies_unless_the_lines_go_out_first(flush_first):
    faults = mocks.Faults(flush_first=flush_first)
    with mocks.simulator(lockstep=False, faults=faults) as server, Controller(server.port) as it:
        frames = []

        def spy(simulation):
            send = simulation.outlet.send
            simulation.outlet.send = lambda lines: frames.append(lines) or send(lines)

        server.call(spy)
        it.send("setReflex,r,-never,print|a\ndropItem,apple,-2.7,-1.5\n")
        [*iter(it.read, "RD,10,0")]
    (lines,) = [lines for lines in frames if "RD,10,0" in lines]
    assert lines.index("RD,10,0") == (len(lines) - 1 if flush_first else 0)
    assert len(lines) > 1
