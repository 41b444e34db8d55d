"""Every task keeps the contract, and the check notices a task that does not."""

import random
from dataclasses import dataclass
from pathlib import Path

import pytest

import collectors
from collectors import Column, Picture, Task
from pagiclient import InputError, PagiError, Scene

EXAMPLE = Path(__file__).parents[2] / "examples/jump_task.py"
QUICK = {"sensors": {"rate": 200}}
RED = Picture(10, 10, (255, 0, 0))


@pytest.mark.parametrize("task", [*collectors.TASKS, EXAMPLE], ids=lambda task: Path(task).stem)
def test_a_task_keeps_the_contract(task):
    collectors.check_task(task, trials=2, **QUICK.get(task, {}))


@dataclass
class Constant(Task):
    def columns(self):
        return {"value": Column("chosen", "", "A value.")}

    async def trial(self, session, number):
        return {"value": 1}


class Unseeded(Constant):
    async def trial(self, session, number):
        return {"value": random.SystemRandom().random()}


class Forgetful(Constant):
    done = 0

    async def trial(self, session, number):
        self.done += 1
        return {"value": self.done}


class Unlisted(Constant):
    async def trial(self, session, number):
        await session.world.items.create("box", session.image(RED), 9, 9)
        return {"value": 1}


class Untidy(Unlisted):
    def pictures(self, seed, trials):
        yield RED


@pytest.mark.parametrize(
    ("task", "error", "cause"),
    [
        (Unseeded, AssertionError, "same seed gives another value"),
        (Forgetful, AssertionError, "resumed run gives another value"),
        (Unlisted, PagiError, "no file .*10x10-ff0000ff.png"),
        (Untidy, AssertionError, "leaves box in the world"),
    ],
)
def test_a_broken_rule_is_named(task, error, cause):
    with pytest.raises(error, match=cause):
        collectors.check_task(task)


def test_the_boxes_of_a_scene_are_not_litter():
    class InScene(Constant):
        async def trial(self, session, number):
            await session.world.load_task(Scene().box("crate", 5, -4))
            return {"value": (await session.world.items.info("crate")).x}

    collectors.check_task(InScene, trials=2)


def test_a_task_needs_columns_and_trials(tmp_path):
    with pytest.raises(TypeError, match="abstract"):
        Task()
    with pytest.raises(InputError, match="needs a method `columns`"):
        collectors.collect(type("Bare", (Task,), {}), tmp_path / "bare.jsonl")
    idle = type("Idle", (Task,), {"columns": Constant.columns})
    with pytest.raises(InputError, match="needs a method `trial`"):
        collectors.collect(idle, tmp_path / "idle.jsonl")


@pytest.mark.parametrize("name", ["run.jsonl", "run.jsonl.gz"])
def test_the_trials_so_far_include_those_before_a_resume(tmp_path, name):
    class Fibonacci(Constant):
        depends_on_earlier_trials = True

        async def trial(self, session, number):
            earlier = [row["value"] for row in session.finished.values()]
            return {"value": sum(earlier[-2:]) or 1}

    collectors.collect(Fibonacci, tmp_path / name, trials=4)
    collectors.collect(Fibonacci, tmp_path / name, trials=7, resume=True)
    assert [*collectors.load(tmp_path / name)["value"]] == [1, 1, 2, 3, 5, 8, 13]

    Fibonacci.depends_on_earlier_trials = False
    with pytest.raises(InputError, match="add `depends_on_earlier_trials = True`"):
        collectors.collect(Fibonacci, tmp_path / f"undeclared-{name}")
