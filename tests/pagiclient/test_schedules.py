"""The connection's decisions, in made-up time. `benchmarks/schedules.py` runs a million replies."""

import math
from collections import Counter

import pytest

from pagiclient import actions
from pagiclient.connection import calls, state
from pagiclient.protocol import matching
from pagiclient.protocol.codec import JSON, TEXT
from tests.schedules import History, check_history, sweep

SEEDS = range(24)


def test_no_history_of_losses_delays_and_cancellations_gives_a_wrong_reply():
    counts = sum(map(check_history, SEEDS), Counter())
    assert counts["replies"] > 10_000
    assert (
        min(counts[what] for what in ("without a reply", "cancelled", "timed out", "sped up")) > 9
    )


def forget_the_batch(self, error, abandon=state.BatchState.abandon):
    abandon(self, error)
    self._batch = None


def send_it_all_again(part):
    return part if None in part.call.replies else None


@pytest.mark.parametrize(
    ("owner", "name", "fault", "words"),
    [
        (matching, "_withhold_doubtful", lambda *_: None, "a wrong reply"),
        (state.BatchState, "abandon", forget_the_batch, "two batches are in flight"),
        (calls, "_to_ask_again", send_it_all_again, "sent twice"),
        (calls.CallQueue, "last_needed_reply", lambda self: -1, "lost a needed reply"),
        (state.BatchState, "may_lose_the_rest", lambda self: True, "the speed-up lost"),
    ],
)
def test_a_planted_fault_is_found(owner, name, fault, words, monkeypatch):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(AssertionError, match=words):
        [*map(check_history, SEEDS)]


def rate_of(history, make_call=sweep, may_lose=(), trips=100, rest=0.0005):
    start = history.now
    for _ in range(trips):
        history.call(make_call(), may_lose)
        history.run_until(math.inf)
        history.now += rest
    return trips / (history.now - start)


@pytest.mark.parametrize("codec", [TEXT, JSON], ids=["text", "json"])
@pytest.mark.parametrize("has_quick_ack", [True, False])
def test_sweeps_take_one_frame_each_although_some_lose_a_line(codec, has_quick_ack):
    history = History(1, codec, has_quick_ack=has_quick_ack, race=0.05)
    assert 18 * 70 / 23 < rate_of(history) < 70
    verdict, trips, losses = history.schedule.speed_up.status
    assert (verdict, losses) == ("in use", len(history.world.lost_to_race))
    assert (trips >= 97, losses > 0, history.counts["without a reply"]) == (True, True, 0)


@pytest.mark.parametrize(
    ("habits", "verdict", "trips"),
    [
        ({"race": 1}, "lossy", 16),
        ({"reads_slowly": False}, "no gain", 16),
    ],
)
def test_it_is_given_up_where_it_does_harm_or_no_good(habits, verdict, trips):
    rate_of(history := History(1, **habits), trips=40)
    assert history.schedule.speed_up.status[:2] == (verdict, trips)


@pytest.mark.parametrize(("rest", "most_trips"), [(0.0005, 30), (0.005, 0), (0.013, 0)])
def test_it_is_left_alone_where_events_could_follow_the_replies(rest, most_trips):
    rate_of(history := History(1, frames_late=1), trips=300, rest=rest)
    assert history.schedule.speed_up.status.verdict == "late replies"
    assert history.schedule.speed_up.status.trips <= most_trips


def test_a_busy_moment_does_not_end_it():
    rate_of(history := History(1), trips=5)
    history.world.frames_late = 2
    rate_of(history, trips=10)
    assert history.schedule.speed_up.status.verdict == "late replies"
    history.world.frames_late = 0
    rate_of(history, trips=10)
    assert history.schedule.speed_up.status.verdict == "in use"


@pytest.mark.parametrize(
    ("before", "after", "may_lose", "has_quick_ack", "is_used"),
    [
        (2, 0, True, False, True),
        (2, 0, False, False, False),  # only the first reply comes before the world has finished
        (2, 0, False, True, True),  # it waits for both replies
        (0, 1, False, True, False),
        (0, 1, True, True, False),  # readings before a change cannot be taken again
    ],
)
def test_it_waits_for_each_reply_that_matters(before, after, may_lose, has_quick_ack, is_used):
    def pushes(count):
        return [actions.push(1, 0) for _ in range(count)]

    history = History(1, has_quick_ack=has_quick_ack, race=0.2)
    rate_of(history, lambda: pushes(before) + sweep() + pushes(after), pushes(may_lose), trips=20)
    assert bool(history.schedule.speed_up.status.trips) == is_used


@pytest.mark.parametrize("use_hand", [actions.grip, actions.release])
@pytest.mark.parametrize("in_a_hook", [False, True])
def test_it_waits_for_a_hand_s_reply_since_a_trigger_can_come_just_before(use_hand, in_a_hook):
    def commands():
        return [actions.push(1, 0), use_hand("left")]

    history = History(1, has_quick_ack=False)
    if in_a_hook:
        history.state.calls.hooks.append(calls.TripHook(commands, lambda *_: None, may_lose=True))
    rate_of(history, sweep if in_a_hook else lambda: commands() + sweep(), commands(), trips=20)
    assert history.schedule.speed_up.status.trips == 0


@pytest.mark.parametrize(("make_call", "rest"), [(lambda: sweep(7), 0), (sweep, 0.1)])
def test_it_is_not_risked_for_short_trips_or_an_unhurried_caller(make_call, rest):
    rate_of(history := History(1), make_call, trips=10, rest=rest)
    assert history.schedule.speed_up.status.trips == 0


@pytest.mark.parametrize("line", ["reflexFired,r", "A,0", "BMH,1"])
def test_it_pauses_while_a_reflex_or_another_client_is_heard(line):
    rate_of(history := History(1), trips=10)
    used = history.schedule.speed_up.status.trips
    history.state.ownership.overheard(TEXT.decode(line))
    rate_of(history, trips=10)
    assert history.schedule.speed_up.status == ("shared", used, 0)
    history.now += 2
    rate_of(history, trips=2)
    assert history.schedule.speed_up.status.verdict == "in use"


def test_it_pauses_while_a_reflex_of_ours_could_fire():
    history = History(1)
    history.state.ownership.sent([actions.SetReflex("r", ("hot",), (actions.jump(),))])
    rate_of(history, trips=80)
    assert history.schedule.speed_up.status == ("shared", 0, 0)


def test_an_echo_that_an_acknowledgement_may_have_lost_is_soon_asked_for_again():
    history = History(1, has_quick_ack=False)
    history.call(sweep(3))
    schedule = history.schedule
    schedule.send(0)
    schedule.receive(["BP,0,0"], 0.01)
    schedule.wake(0.02)
    schedule.receive(["S,0,0", "LP,0,0"], 0.02)
    schedule.wake(0.07)
    batch, acknowledgement, repeat, *_ = schedule.output
    assert (acknowledgement, repeat) == (b"\n", batch[-1:])
