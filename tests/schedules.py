"""Drive the connection's decisions through a seeded history of losses, delays and cancellations.

There is no socket and no clock. The world here numbers each reading and remembers each reply, so
whatever a caller is given can be checked against what was really meant for it.
"""

import math
import random
from collections import Counter, deque
from concurrent.futures import Future
from typing import NamedTuple

from pagiclient import WorldTimeout, actions
from pagiclient.connection.calls import TripHook
from pagiclient.connection.schedule import Schedule, Signal
from pagiclient.connection.state import BatchState
from pagiclient.protocol import commands as c
from pagiclient.protocol import messages as m
from pagiclient.protocol.codec import JSON, TEXT

FRAME, LINE, DELAYED_ACK, TIMEOUT = 1 / 70, 0.0011, 0.04, 1.0
BARRIER = "pagi-sync-"


class Request(str):
    """A line for the wire that remembers the very object that it was made from."""

    __slots__ = ("command",)


class Line(NamedTuple):
    time: float
    text: str
    command: c.Command | None  # that it answers


class World:
    """Runs commands once a frame, waits before each line, and holds lines back as Nagle does."""

    def __init__(
        self, draws, codec, *, lose=0, stall=0, race=0, reward=0, frames_late=0, reads_slowly=True
    ):
        self.draws, self.codec = draws, codec
        self.lose, self.stall, self.race, self.reward = lose, stall, race, reward
        self.frames_late, self.reads_slowly = frames_late, reads_slowly
        self.ran = []  # the batch's number, the command and its reply
        self.places = {}  # in `ran`, of each change by its identity
        self.batches = self.echoes = 0
        self.lost_to_race = []
        self._lines = deque()
        self._held_until = 0.0

    def run(self, requests, now):
        self.acknowledge()
        time = (math.floor(now / FRAME) + 1 + self.frames_late) * FRAME
        time = max(time, self._lines[-1].time if self._lines else 0)
        replies = [(m.Reward(len(self.ran), 0), None)] * (self.draws.random() < self.reward)
        replies += [(self._answer(request.command), request.command) for request in requests]
        for reply, command in replies:
            time += LINE
            if self.draws.random() < self.stall:
                time += self.draws.choice([0.02, 0.1, 0.4, 1.5])
            if reply is not None and self.draws.random() >= self.lose:
                self._lines.append(Line(time, self.codec.render(reply), command))

    def read_empty_lines(self, size, now):
        self.acknowledge()
        unsent = [line for line in self._lines if line.time > now]
        if size < 1024 or not unsent:
            return
        if self.draws.random() < self.race:
            self._lines.remove(lost := self.draws.choice(unsent))
            self.lost_to_race.append(lost.command)
        if self.reads_slowly:
            self._lines = deque(line._replace(time=min(line.time, now)) for line in self._lines)

    def acknowledge(self):
        self._held_until = 0.0

    def next_arrival(self):
        return max(self._lines[0].time, self._held_until) if self._lines else math.inf

    def take_lines(self, now):
        lines = []
        while self._lines and self._lines[0].time <= now:
            lines.append(self._lines.popleft().text)
        self._held_until = now + DELAYED_ACK
        self.echoes += any(f"{BARRIER}{self.batches - 1}" in line for line in lines)
        return lines

    def _answer(self, command):
        number, works = len(self.ran), self.draws.random() < 0.5
        match command:
            case c.Sense(code):
                reply = m.Vector(code, number, 0)
            case c.QueryItem(name) if not name.startswith(BARRIER):
                reply = m.ItemInfo(name, number, 0, 0, 0)
            case c.AddForce(effector):
                reply = m.Effect(effector, works or effector != "J")
            case c.DestroyItem(name) if works:
                reply = m.Done(command.verb, name)
            case c.DestroyItem(name) | c.QueryItem(name):
                reply = m.Failure(m.Reason.NO_ITEM, command.verb, name)
            case _:
                reply = None
        if not command.is_read:
            assert id(command) not in self.places, "a change was sent twice"
            self.places[id(command)] = number
        self.ran.append((self.batches, command, reply))
        return reply


class Call(NamedTuple):
    commands: list
    may_lose: list
    future: Future
    first_place: int  # nothing that ran earlier can be its own


class History:
    """One connection to such a world. Each broken promise raises `AssertionError`."""

    def __init__(self, seed, codec=TEXT, *, has_quick_ack=True, **habits):
        def encode(command):
            request = Request(codec.encode(command))
            request.command = command
            return request

        self.draws = random.Random(seed)
        self.world = World(self.draws, codec, **habits)
        self.state = BatchState(codec._replace(encode=encode), BARRIER)
        self.schedule = Schedule(self.state, "here", TIMEOUT, has_quick_ack=has_quick_ack)
        self.now = 0.0
        self.counts = Counter()
        self._calls, self._arrived, self._barrier = [], [], None

    def call(self, commands, may_lose=()):
        self._calls.append(call := Call(commands, may_lose, Future(), len(self.world.ran)))
        self.state.calls.add(commands, call.future, may_lose)
        return call.future

    def add_hook(self, may_lose):
        def commands():
            asked = [c.QueryItem("clock")]
            self._hook_call = Call(asked, (), Future(), len(self.world.ran))
            return asked

        def check(commands, replies):
            if not may_lose:
                assert not self._lost_to_race(commands[0]), "the speed-up lost a needed reply"
            self._check_replies(self._hook_call, replies)

        self.state.calls.hooks.append(TripHook(commands, check, may_lose))

    def run_until(self, end):
        """Let time pass until `end`, or until no call is left."""
        schedule, world = self.schedule, self.world
        while self._calls and self.now < end:
            if schedule.wants_to_send:
                schedule.send(self.now)
            else:
                due = min(schedule.deadline, schedule.acknowledge_at, world.next_arrival(), end)
                assert due < math.inf, "a call waits for ever"
                self.now = max(self.now, due)
                if self.now >= world.next_arrival():
                    self._arrived += (lines := world.take_lines(self.now))
                    schedule.receive(lines, self.now)
                schedule.wake(self.now)
            self._carry_out()
            self._check_ended_calls()

    def _carry_out(self):
        for output in self.schedule.output:
            if output is Signal.QUICK_ACK:
                self.world.acknowledge()
            elif isinstance(output, bytes):
                self.world.read_empty_lines(len(output), self.now)
            elif self._barrier and output[-1].strip() == self._barrier.strip():
                self.world.run([self._barrier], self.now)
            else:
                assert self.world.echoes or not self._barrier, "two batches are in flight"
                self._barrier, self.world.echoes = output[-1], 0
                self.world.batches += 1
                self.world.run(output, self.now)
        self.schedule.output.clear()
        for sent, received in self.state.exchanges:
            assert all(request.strip() for request in sent), "an empty line was recorded"
            assert received == self._arrived[: len(received)], "the recording is not what came"
            del self._arrived[: len(received)]
            self.counts["rewards"] += sum(line.startswith("RD,") for line in received)
        self.counts["rewards"] -= sum(type(said) is m.Reward for said, _ in self.state.unasked)
        assert not self.counts["rewards"], "a listener missed a reward, or got it twice"
        assert None not in self.world.lost_to_race, "the speed-up lost a reward"
        self.state.exchanges.clear()
        self.state.unasked.clear()

    def _check_ended_calls(self):
        for call in [call for call in self._calls if call.future.done()]:
            self._calls.remove(call)
            if call.future.cancelled():
                self.counts["cancelled"] += 1
            elif isinstance(call.future.exception(), WorldTimeout):
                self.counts["timed out"] += 1
            else:
                self._check_replies(call, call.future.result())
                self._check_losses(call, call.future.result())

    def _check_losses(self, call, replies):
        for command, reply in zip(call.commands, replies, strict=True):
            if reply is None and command not in call.may_lose:
                assert not self._lost_to_race(command), "the speed-up lost a needed reply"

    def _lost_to_race(self, command):
        return any(lost is command for lost in self.world.lost_to_race[-20:])

    def _check_replies(self, call, replies):
        ran, places = self.world.ran, self.world.places
        changes = deque(places[id(command)] for command in call.commands if not command.is_read)
        earliest, batches = call.first_place, set()
        for command, reply in zip(call.commands, replies, strict=True):
            if not command.is_read:
                earliest = changes.popleft()
                assert reply in (None, ran[earliest][2]), "a wrong reply"
            elif reply is not None:
                assert isinstance(reply, m.Vector | m.ItemInfo), "a wrong reply"
                batch, asked, _ = ran[place := int(reply.x)]
                is_in_order = earliest <= place < (changes[0] if changes else math.inf)
                assert (asked, is_in_order) == (command, True), "a wrong reply"
                batches.add(batch)
            self.counts["replies" if reply else "without a reply"] += 1
        assert len(batches) <= 1, "one call's readings come from two round trips"


def sweep(size=23):
    """Readings of few kinds, so that many replies look alike."""
    return [c.Sense(("BP", "S", "LP", "RP")[number % 4]) for number in range(size)]


def _random_commands(draws):
    makers = [
        lambda: c.Sense(draws.choice(["BP", "S"])),
        lambda: c.QueryItem(draws.choice("ab")),
        lambda: c.AddForce("J"),
        lambda: actions.push(1, 0),
        lambda: c.DestroyItem("a"),
        lambda: c.Say("unanswered"),
    ]
    mixed = [draws.choice(makers)() for _ in range(draws.choice([0, 0, 1, 2, 6]))]
    readings = sweep(draws.choice([0, 1, 12, 23]))
    return mixed + readings if draws.random() < 0.8 else readings + mixed


def check_history(seed, calls=60):
    """Returns counts of what happened, such as "replies" and "cancelled"."""
    draws = random.Random(seed)
    history = History(
        seed,
        draws.choice([TEXT, JSON]),
        has_quick_ack=draws.random() < 0.5,
        lose=draws.choice([0, 0.003, 0.03, 0.2]),
        stall=draws.choice([0, 0.002, 0.01]),
        race=draws.choice([0.03, 0.5]),
        reward=0.2,
    )
    if draws.random() < 0.5:
        history.add_hook(may_lose=draws.random() < 0.7)
    futures = []
    for _ in range(calls):
        commands = _random_commands(draws)
        futures.append(history.call(commands, [actions.push(1, 0)] * draws.randrange(2)))
        history.run_until(history.now + draws.choice([0, 0.003, 0.02, 0.3, 5, 5]))
        if draws.random() < 0.15:
            draws.choice(futures[-3:]).cancel()
    history.run_until(math.inf)
    history.counts["sped up"] = history.schedule.speed_up.status.trips
    return history.counts
