"""The environment. A step is one round trip, which in lockstep is one frame."""

import contextlib
import logging
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray

import mocks
from collectors.gym.pacing import LONGEST_DELAY, Forces, Pacer
from collectors.gym.senses import SENSORS
from collectors.gym.stopwatches import stopwatch_for
from collectors.task import require
from collectors.worlds import chosen_address, raise_unless_lost
from mocks import view
from mocks.sim.kinds import STOCK
from pagiclient import (
    Command,
    InputError,
    PagiError,
    Reading,
    Reward,
    Vector,
    actions,
    connect_sync,
    expect,
)

Observation = dict[str, Any]

BODY_FORCE = 1000.0  # about twice his weight, and three times the floor's friction
HAND_FORCE = 50.0
_FORCES = np.repeat([BODY_FORCE, HAND_FORCE, HAND_FORCE], 2)
_DROP_DISTANCES = 5.0, 12.0  # clear of his body, and within his peripheral vision
_BOTTOM = -120.0  # a fall stops just below this
_AT_REST = np.zeros(_FORCES.shape)
_LATE = (
    f"A step came over {LONGEST_DELAY} s of the world's time later than usual, so an action "
    "could not have its full effect, and the episode was truncated."
)
_log = logging.getLogger(__name__)


class PagiWorldEnv(gymnasium.Env[Observation, NDArray[np.float32]], EzPickle):
    """Sensors are the observations, forces the actions, and endorphins the reward.

    An action has the same effect for each second of the world's time in any world. A pickle holds
    the arguments alone, so a copy starts afresh.

    Args:
        host, port: A running world. With neither, an embedded simulator runs in lockstep.
        task: A `.tsk` file that starts each episode. Without one, a running world gives only one.
        drop: Stock items to drop at random on alternate sides of him, at each reset. By default
            an apple, or nothing if there is a task.
        meals: How many things eaten end an episode, or None for no limit.
        sensors: The keys of an observation. Fewer make steps faster.
        timeout: Seconds that a round trip may take.
        render_mode: "rgb_array". A running world sends no pictures, so there it becomes None.

    Raises:
        InputError: An argument or an action cannot be used.
        Interference: From `reset` and `step`, if another controller has changed the world.
        PagiError: From `reset` and `step`, if steps on a running world are too slow.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 70}  # noqa: RUF012 - as in the base

    def __init__(
        self,
        *,
        host: str | None = None,
        port: int | None = None,
        task: str | os.PathLike[str] | None = None,
        drop: Iterable[str] | None = None,
        meals: int | None = 1,
        sensors: Iterable[str] = tuple(SENSORS),
        timeout: float = 5.0,
        render_mode: str | None = None,
    ) -> None:
        address = chosen_address(host, port)
        embedded = address is None
        require(render_mode in (None, "rgb_array"), 'The only render_mode is "rgb_array".')
        require(meals is None or meals >= 1, "meals must be at least 1, or None for no limit.")
        if not embedded:
            self.metadata = self.metadata | {"render_modes": []}
        # Not refused, since Stable-Baselines3 asks every environment for pictures.
        self.render_mode = render_mode if embedded else None
        self._task, self._meals = task, meals
        if drop is None:
            drop = [] if task else ["apple"]
        self._drop = _among(STOCK, "stock item", drop)
        self._sensors = {name: SENSORS[name] for name in _among(SENSORS, "sensor", sensors)}
        require(bool(self._sensors), "Choose at least one sensor.")
        codes = ["BP", *(code for sensor in self._sensors.values() for code in sensor.codes)]
        self._reads = {code: actions.Sense(code) for code in codes}
        self._eaten, self._has_begun = 0, False
        self.observation_space = spaces.Dict({k: s.space() for k, s in self._sensors.items()})
        self.action_space = spaces.Box(-1, 1, _FORCES.shape)
        self._pacer: Pacer | None = None  # the embedded simulator needs none: a step is a frame
        self._was_late = False
        chosen = {"task": task, "drop": self._drop, "meals": meals, "sensors": [*self._sensors]}
        EzPickle.__init__(
            self, host=host, port=port, timeout=timeout, render_mode=render_mode, **chosen
        )

        with contextlib.ExitStack() as stack:
            self._server = None
            if address is None:
                self._server = stack.enter_context(mocks.simulator(task=task))
                address = self._server.host, self._server.port
            self.world = stack.enter_context(connect_sync(*address, timeout=timeout))
            self._connections = stack.pop_all()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        with self._in_sole_control():
            self.world.tick()  # the last episode's last reward may still be on its way
            self.world.check_sole_control()  # before another's episode is spoilt too
            if self._server is None:
                self._measure_pace()
            self._restore_scene()
            self.world.pending_events()
            self._eaten, self._has_begun, self._was_late = 0, True, False
            self._drop_items()
            if self._pacer:
                self._pacer.restart()
            return self._observation(self._round_trip()), self._info()

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._was_late:
            raise PagiError(f"{_LATE} Call reset() to begin another.")
        with self._in_sole_control():
            readings = self._round_trip(_forces(action))
        if self._was_late:
            _log.warning(_LATE)
        rewards = [event.amount for event in self.world.pending_events() if type(event) is Reward]
        self._eaten += len(rewards)
        is_full = self._meals is not None and self._eaten >= self._meals
        has_fallen = expect(readings["BP"], Vector).y < _BOTTOM
        ended = is_full or has_fallen
        reward = float(sum(rewards))
        return self._observation(readings), reward, ended, self._was_late, self._info()

    def render(self) -> NDArray[np.uint8] | None:
        if self._server is None or self.render_mode is None:
            gymnasium.logger.warn('Only render_mode="rgb_array" draws the embedded simulator.')
            return None
        picture = self._server.call(lambda simulation: view.picture_of(simulation.game))
        return np.array(view.paint(picture, size=(640, 480)))

    def close(self) -> None:
        self._connections.close()

    def _measure_pace(self) -> None:
        if self._pacer is None:  # not before, so that making an environment changes no world
            stopwatch = self._connections.enter_context(stopwatch_for(self.world, self._task))
            self._pacer = Pacer(stopwatch)
        self._pacer.restart()
        while not self._pacer.knows_pace:
            self._round_trip(_AT_REST)

    def _restore_scene(self) -> None:
        if self._server:
            self._server.call(lambda simulation: simulation.game.reset())
        elif self._task:
            # A task stores no velocities, so he must lose his own before the episode's loading.
            self.world.load_task(self._task)
            self.world.guy.settle()
            self.world.load_task(self._task)
        elif self._has_begun:
            raise PagiError(
                "A running world can only be reset by loading a task. Save its scene from its "
                'own menu, and pass that file as task="scene.tsk".'
            )

    def _drop_items(self) -> None:
        here, side = self.world.guy.position(), int(self.np_random.choice([-1, 1]))
        for kind in self._drop:
            x = here.x + side * self.np_random.uniform(*_DROP_DISTANCES)
            self.world.items.drop(kind, round(x, 3), here.y + 0.5)
            side = -side

    def _round_trip(self, forces: Forces | None = None) -> dict[str, Reading]:
        if self._pacer:
            forces = self._pacer.pay(_AT_REST if forces is None else forces)
        pushes = () if forces is None else _pushes(forces)
        outcomes = self.world.attempt(*pushes, *self._reads.values())
        raise_unless_lost(outcomes[: len(pushes)])
        if self._pacer:
            self._was_late = not self._pacer.settle()
        readings = (expect(outcome, Reading) for outcome in outcomes[len(pushes) :])
        return dict(zip(self._reads, readings, strict=True))

    @contextlib.contextmanager
    def _in_sole_control(self) -> Iterator[None]:
        """Another controller spoils the readings, and is the likely cause of any other error."""
        try:
            yield
        except PagiError:
            self.world.check_sole_control()
            raise
        self.world.check_sole_control()

    def _observation(self, readings: dict[str, Reading]) -> Observation:
        return {
            name: sensor.observe([readings[code] for code in sensor.codes])
            for name, sensor in self._sensors.items()
        }

    def _info(self) -> dict[str, Any]:
        return {"source": self.world.source}


def _forces(action: ArrayLike) -> Forces:
    shares = np.asarray(action, float)
    if shares.shape != _FORCES.shape or not np.isfinite(shares).all():
        raise InputError(f"An action is {_FORCES.size} finite numbers, not {action!r}.")
    forces: Forces = shares.clip(-1, 1) * _FORCES
    return forces


def _pushes(forces: Forces) -> Sequence[Command]:
    body, left, right = forces.round(3).reshape(3, 2).tolist()
    return actions.push(*body), actions.push_hand("left", *left), actions.push_hand("right", *right)


def _among(known: Collection[str], what: str, chosen: Iterable[str]) -> list[str]:
    names = [chosen] if isinstance(chosen, str) else [*chosen]
    for name in names:
        require(name in known, f"There is no {what} {name!r}, only {', '.join(known)}.")
    return names
