import asyncio
import contextlib

import pytest

import collectors
import mocks
import pagiclient
from collectors import Column, Task
from collectors.tasks import Floating


def names_in(server):
    return server.call(lambda sim: {thing.name for thing in sim.game.things()})


def disturbed(server, act, *, staged):
    class Disturbed(Task):
        def columns(self):
            return {"x": Column("sensed", "", "")}

        @contextlib.asynccontextmanager
        async def stage(self, session):
            async with session.using("crate") if staged else contextlib.nullcontext():
                image = session.image(collectors.Picture(9, 9, (0, 0, 0)))
                await session.world.items.create("crate", image, 9, 9, style=1)
                yield

        async def trial(self, session, number):
            if number == 2:
                async with server.connect() as other:
                    await act(other)
            return {"x": (await session.world.guy.position()).x}

    return Disturbed


@pytest.mark.parametrize("staged", [False, True])
def test_a_trial_that_another_controller_disturbed_is_not_kept(tmp_path, staged):
    with mocks.simulator() as server:
        task = disturbed(server, lambda other: other.guy.push(900, 0), staged=staged)
        with pytest.raises(pagiclient.Interference, match="Another controller"):
            collectors.collect(task, tmp_path / "run.jsonl", trials=3, port=server.port)
        assert ("crate" in names_in(server)) != staged
    assert [*collectors.load(tmp_path / "run.jsonl").trial] == [1]


def test_a_client_that_only_reads_does_no_harm(tmp_path):
    with mocks.simulator() as server:
        task = disturbed(server, lambda other: other.sense("BP", "MDN"), staged=True)
        collectors.collect(task, tmp_path / "run.jsonl", trials=3, port=server.port)
    assert len(collectors.load(tmp_path / "run.jsonl")) == 3


def test_the_later_of_two_tasks_leaves_without_touching_the_first(tmp_path):
    class First(Floating):
        async def trials(self, session, numbers):
            later = asyncio.create_task(asyncio.to_thread(collect_later))
            while not later.done():
                await session.world.tick()
            await later
            return await super().trials(session, numbers)

    def collect_later():
        with pytest.raises(pagiclient.Interference, match="running a task in this world"):
            collectors.collect("floating", tmp_path / "later.jsonl", port=server.port)
        server.service.outlet.faults = mocks.Faults()

    # The delays give each client its turn, however busy the machine is.
    with mocks.simulator(faults=mocks.Faults(delay=1, delay_seconds=0.002)) as server:
        collectors.collect(First, tmp_path / "first.jsonl", trials=3, seed=0, port=server.port)
    assert len(collectors.load(tmp_path / "first.jsonl")) == 3
    assert len(collectors.load(tmp_path / "later.jsonl")) == 0
