"""Keeping pace without `TCP_QUICKACK`, as on macOS and Windows."""

import asyncio
import socket
import time

import pytest

import pagiclient
from pagiclient import actions
from pagiclient.connection.acknowledging import SendingTime
from pagiclient.recording import Batch, read_records
from tests.support import ScriptedWorld

LINES = 23


@pytest.fixture(autouse=True)
def _no_quick_ack(monkeypatch):
    monkeypatch.delattr(socket, "TCP_QUICKACK", raising=False)


def holding_back(waits):
    """A world that sends one reply, and the others only once it is written to again."""
    held, first_at = [], []

    def script(request):
        if request == "sensorRequest,A" and not first_at:
            first_at.append(time.perf_counter())
            return None
        if first_at and request:
            held.extend(ScriptedWorld._usual(request))
            return []
        if first_at:
            waits.append(time.perf_counter() - first_at.pop())
            return [held.pop(0) for _ in range(len(held))]
        return None

    return ScriptedWorld(script)


@pytest.mark.parametrize("tick", [None, 1 / 64], ids=["fine clock", "Windows' clock"])
async def test_an_empty_line_is_written_only_when_the_world_must_have_finished(
    tick, monkeypatch, tmp_path
):
    if tick:
        loop = asyncio.get_running_loop()
        monkeypatch.setattr(loop, "time", lambda: time.monotonic() // tick * tick)
        monkeypatch.setattr(loop, "_clock_resolution", tick)

    async def keep_the_loop_awake():  # it fires whatever is due within one tick, when it wakes
        while True:  # noqa: ASYNC110
            await asyncio.sleep(0)

    waits, path = [], tmp_path / "run.jsonl"
    with holding_back(waits) as peer:
        async with pagiclient.connect("127.0.0.1", peer.port, record=path) as world:
            awake = asyncio.create_task(keep_the_loop_awake())
            for _ in range(3):
                await world.run(*[actions.Sense("A")] * LINES)
            awake.cancel()
    assert len(waits) == 3
    assert min(waits) > LINES * 0.0012
    assert all(all(batch.send) for batch in read_records(path) if isinstance(batch, Batch))


def test_the_wait_follows_a_world_that_a_second_client_slows_but_not_hiccups():
    def early_writes(seconds_per_line):
        early = 0
        for needed in seconds_per_line:
            was_early = wait.of(LINES) < LINES * needed
            wait.learn(was_early=was_early)
            early += was_early
        return early

    wait = SendingTime()
    early_writes([0.001, 0.05, 0.05] * 9)
    assert wait.of(LINES) == pytest.approx(LINES * 0.0012 + 0.001)
    assert early_writes([0.002] * 1000) < 20
    early_writes([0.001] * 2000)
    assert wait.of(LINES) == pytest.approx(LINES * 0.0012 + 0.001)
