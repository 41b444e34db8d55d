"""Which replies our own controllers can do without, so that their trips may use the speed-up."""

import pytest

import collectors
import mocks
from collectors.gym import PagiWorldEnv
from pagiclient.connection.calls import CallQueue


@pytest.fixture
def last_needed(monkeypatch):
    """For each batch, the last command whose reply must not be lost, or None."""
    needed, take = [], CallQueue.take

    def take_and_note(self):
        commands = take(self)
        index = self.last_needed_reply()
        needed.append(commands[index] if commands and index >= 0 else None)
        return commands

    monkeypatch.setattr(CallQueue, "take", take_and_note)
    return needed


def test_a_gymnasium_step_needs_only_the_replies_to_its_jump_and_grips(last_needed):
    with (
        mocks.simulator() as server,
        PagiWorldEnv(port=server.port, sensors=["touch"], extra_actions=["grip", "jump"]) as env,
    ):
        env.reset(seed=1)
        last_needed.clear()
        for grip, jump in [(0, 0)] * 30 + [(1, 0), (1, 1)]:  # the stopwatch is thrown anew in these
            env.step([0.1] * 6 + [grip, 0, jump])
        assert [command and command.effector for command in last_needed] == [None] * 30 + [
            "LHG",
            "J",
        ]


def test_the_sensors_task_needs_none(last_needed, tmp_path):
    with mocks.simulator() as server:
        path = tmp_path / "run.jsonl"
        collectors.collect("sensors", path, trials=9, rate=1000, explore=True, port=server.port)
    assert len(last_needed) > 9
    assert not any(last_needed)
