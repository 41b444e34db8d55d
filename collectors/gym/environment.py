"""The Gymnasium environment: its episodes and its steps."""

import contextlib
import logging
import os
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from numbers import Integral
from typing import Any, TypeVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray

import mocks
from collectors.gym.controls import AT_REST, EXTRAS, Action, Controls, forces_of, pushes
from collectors.gym.pacing import LONGEST_DELAY, Forces, Pacer
from collectors.gym.recordings import claimed, numbered
from collectors.gym.resets import can_load_scenes, restore
from collectors.gym.senses import SENSORS
from collectors.gym.stopwatches import stopwatch_for
from collectors.running.worlds import chosen_address, raise_unless_lost, reach
from collectors.task import require
from mocks import view
from pagiclient import (
    Command,
    ConnectionFailed,
    PagiError,
    Reading,
    Reward,
    SyncWorld,
    Vector,
    actions,
    expect,
)
from pagiclient.client.task_loader import NOT_LOCAL
from pagiclient.recording import marks
from pagiclient.recording.marks import MAX_STEP_TRIPS
from pagiclient.scenes import STOCK, Setup, TaskSource, is_scene, open_task
from pagiclient.scenes.values import one_of

Observation = dict[str, Any]
_Result = TypeVar("_Result")

_DROP_DISTANCES = 5.0, 12.0  # an item lands clear of his body, but where he can see it
_BOTTOM = -120.0  # below this height he has fallen out of the world
_LATE = (
    f"The episode was truncated, because one step lasted over {LONGEST_DELAY} s longer than usual "
    "in the world's time. The action could not be held for all of that time."
)
_log = logging.getLogger(__name__)


class PagiWorldEnv(gymnasium.Env[Observation, NDArray[np.float32]], EzPickle):
    """PAGI guy as a Gymnasium environment.

    An observation is a dict of his sensors' readings. An action is the forces on his body and his
    hands. The reward is the endorphins of what he eats. If you pickle an environment, the copy has
    the same arguments but no episode, so reset it before you use it.

    Args:
        host: The machine of a running world. Without `host` and `port`, the environment runs a
            simulator of its own, which waits for the agent.
        port: The port of a running world.
        task: The scene in which each episode starts: a `Scene`, a `.toml` or `.tsk` file, or the
            name of a shipped scene. By default, it is the scene that PAGI World starts in.
        drop: The stock items to drop at each reset. They land at random distances, on his left
            and his right in turn. The default is an apple, or nothing if you give a `task`.
        meals: The episode ends once he has eaten this many things. None means no limit.
        frame_skip: For how many frames of 1/70 s a step holds its action, from 1 to 700.
        sensors: The keys that an observation has. Steps are faster with fewer.
        extra_actions: Any of "grip", "jump" and "turn". Their numbers follow the six forces, in
            that order.
        record: A new `.jsonl` or `.jsonl.gz` file in which to record the episodes. If its name
            holds {}, the lowest free number is put there. A pickled copy always adds a number.
        timeout: How many seconds the world may take to answer.
        render_mode: "rgb_array" or None. A running world sends no pictures, so it ignores this.

    Attributes:
        metadata: Gymnasium's facts about rendering. `render_fps` is 70 divided by `frame_skip`.
        action_names: The name of each number of an action, in order.
        action_space: The actions: numbers from -1 to 1.
        observation_space: The observations: a dict of `float32` arrays.
        recording: The path of the file that is being recorded, or None.
        world: The client that the environment uses, for commands of your own.

    Raises:
        InputError: An argument cannot be used.
        TaskFileError: The task cannot be read.
        RecordingError: The file `record` exists already, or cannot be written.
        ConnectionFailed: No world answers at `host` and `port`.

    Examples:
        >>> with PagiWorldEnv(sensors=["angle"]) as env:
        ...     env.reset(seed=0)
        ({'angle': array([0.], dtype=float32)}, {'source': 'sim'})
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 70}  # noqa: RUF012 - as in the base

    def __init__(
        self,
        *,
        host: str | None = None,
        port: int | None = None,
        task: TaskSource | None = None,
        drop: Iterable[str] | None = None,
        meals: int | None = 1,
        frame_skip: int = 1,
        sensors: Iterable[str] = tuple(SENSORS),
        extra_actions: Iterable[str] | None = None,
        record: str | os.PathLike[str] | None = None,
        timeout: float = 5.0,
        render_mode: str | None = None,
    ) -> None:
        address = chosen_address(host, port)
        embedded = address is None
        require(render_mode in (None, "rgb_array"), 'The only render_mode is "rgb_array".')
        require(meals is None or meals >= 1, "meals must be at least 1, or None for no limit.")
        require(
            isinstance(frame_skip, Integral) and 1 <= frame_skip <= MAX_STEP_TRIPS,
            f"frame_skip must be a whole number from 1 to {MAX_STEP_TRIPS}, not {frame_skip!r}.",
        )
        self.metadata = self.metadata | {"render_fps": self.metadata["render_fps"] / frame_skip}
        if not embedded:
            self.metadata["render_modes"] = []
        # Stable-Baselines3 asks every environment for pictures, so this must not be an error.
        self.render_mode = render_mode if embedded else None
        if task is not None and (embedded or is_scene(task)):
            task = open_task(task)
        self._task, self._meals, self._frame_skip = task, meals, int(frame_skip)
        if drop is None:
            drop = [] if task else ["apple"]
        self._drop = _among(STOCK, "stock item", drop)
        self._sensors = {name: SENSORS[name] for name in _among(SENSORS, "sensor", sensors)}
        require(bool(self._sensors), f"Choose at least one of the sensors {', '.join(SENSORS)}.")
        codes = ["BP", *(code for sensor in self._sensors.values() for code in sensor.codes)]
        self._reads = {code: actions.Sense(code) for code in codes}
        extras = _among(EXTRAS, "extra action", extra_actions or ())
        self._controls = Controls(extras)
        self.action_names = self._controls.names
        self._episode = self._step = self._eaten = 0
        self.observation_space = spaces.Dict({k: s.space() for k, s in self._sensors.items()})
        self.action_space = spaces.Box(-1, 1, (len(self.action_names),))
        self._pacer: Pacer | None = None  # only a running world has steps of uneven length
        self._timing = contextlib.AsyncExitStack()
        self._was_late = False
        chosen = {"task": task, "drop": self._drop, "meals": meals, "sensors": [*self._sensors]}
        chosen |= {"extra_actions": extras, "record": None if record is None else numbered(record)}
        chosen |= {"frame_skip": frame_skip}
        EzPickle.__init__(
            self, host=host, port=port, timeout=timeout, render_mode=render_mode, **chosen
        )

        with contextlib.ExitStack() as stack:
            world = address or mocks.EmbeddedSimulator(task=task)
            self._simulator = None if isinstance(world, tuple) else world
            self.recording = None if record is None else stack.enter_context(claimed(record))
            self._unused_size: int | None = None
            stack.callback(self._empty_unused_recording)
            self._loop = reach(world, timeout, self.recording).open()
            self._world, self.world = self._loop.world, stack.enter_context(SyncWorld(self._loop))
            if self.recording:
                self._unused_size = self.recording.stat().st_size
            require(can_load_scenes(self._world) or not isinstance(task, Setup), NOT_LOCAL)
            self._connections = stack.pop_all()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start a new episode.

        Args:
            seed: A number that fixes where the items are dropped, in this and later episodes.
            options: Ignored. Gymnasium requires this parameter.

        Returns:
            The first observation, and a dict whose "source" is "sim", "live" or "replay".

        Raises:
            Interference: Another controller has changed the world.
            PagiError: A running world is too slow, or cannot be put back to its start.
        """
        super().reset(seed=seed)
        return self._in_sole_control(self._begin_episode), self._info()

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Hold an action for `frame_skip` frames, and read the sensors in the last of them.

        Args:
            action: One number for each of `action_names`. Each is clipped to between -1 and 1.

        Returns:
            The observation, the sum of the frames' rewards, `terminated`, `truncated`, and the
                same dict as `reset` gives.

        Raises:
            InputError: The action has the wrong length, or holds something that is not finite.
            Interference: Another controller has changed the world.
            PagiError: A running world is too slow, or a late step has truncated the episode.
        """
        if self._was_late:
            raise PagiError(f"{_LATE} Call reset() to begin another.")
        shares = self._controls.read(action)
        observation, reward, ended = self._in_sole_control(lambda: self._take_step(shares))
        if self._was_late:
            _log.warning(_LATE)
        return observation, reward, ended, self._was_late, self._info()

    def render(self) -> NDArray[np.uint8] | None:
        """Draw the embedded simulator's world.

        Returns:
            The red, green and blue of 480 rows of 640 pixels. It is None on a running world, or
                if `render_mode` is None.
        """
        if self._simulator is None or self.render_mode is None:
            gymnasium.logger.warn('Only render_mode="rgb_array" draws the embedded simulator.')
            return None
        return np.array(view.paint(view.picture_of(self._simulator.game), size=(640, 480)))

    def close(self) -> None:
        """Leave the world, and finish the recording if there is one."""
        self._connections.close()

    async def _begin_episode(self) -> Observation:
        world = self._world
        await world.tick()  # the last episode's last reward may still be on its way
        world.check_sole_control()  # or our reset would spoil another controller's episode
        if self._simulator:
            self._simulator.game.reset()
        else:
            await self._measure_pace()
            await restore(world, self._task, self._episode)
        await world.pending_events()
        self._episode += 1
        self._step, self._eaten, self._was_late = 0, 0, False
        self._controls.restart()
        await self._drop_items()
        if self._pacer:
            self._pacer.restart()
        return self._observation(await self._round_trip(None, (), self._reads.values()))

    async def _take_step(self, shares: Action) -> tuple[Observation, float, bool]:
        """Hold the action for some round trips. Only the last of them reads the sensors."""
        world, forces = self._world, forces_of(shares)
        for _ in range(self._frame_skip - 1):
            await self._round_trip(forces, self._controls.switches(shares), ())
        switches = self._controls.switches(shares)
        readings = await self._round_trip(forces, switches, self._reads.values())
        world.check_sole_control()  # before the step is recorded
        rewards = [event.amount for event in await world.pending_events() if type(event) is Reward]
        self._eaten += len(rewards)
        is_full = self._meals is not None and self._eaten >= self._meals
        ended = is_full or expect(readings["BP"], Vector).y < _BOTTOM
        reward = float(sum(rewards))
        self._step += 1
        if self.recording:
            step = {"episode": self._episode, "step": self._step, "action": shares}
            held = {"trips": self._frame_skip} if self._frame_skip > 1 else {}
            await world.mark(marks.STEP, **step, reward=reward, terminated=ended, **held)
        return self._observation(readings), reward, ended

    async def _measure_pace(self) -> None:
        if self._pacer is None:  # only at a reset, since merely making one must change no world
            timing = stopwatch_for(self._world, self._task)
            self._pacer = Pacer(await self._timing.enter_async_context(timing))
            self._connections.callback(self._stop_timing)
        self._pacer.restart()
        while not self._pacer.knows_pace:
            await self._round_trip(AT_REST, (), self._reads.values())

    def _stop_timing(self) -> None:
        with contextlib.suppress(ConnectionFailed):  # `world` may have been closed first
            self._loop.call(self._timing.aclose)

    def _empty_unused_recording(self) -> None:
        """Gymnasium's vector environments make one spare environment, only to see its spaces."""
        path = self.recording
        if path and not self._episode and path.stat().st_size == self._unused_size:
            path.write_bytes(b"")

    async def _drop_items(self) -> None:
        here, side = await self._world.guy.position(), int(self.np_random.choice([-1, 1]))
        for kind in self._drop:
            x = here.x + side * self.np_random.uniform(*_DROP_DISTANCES)
            await self._world.items.drop(kind, round(x, 3), here.y + 0.5)
            side = -side

    async def _round_trip(
        self, forces: Forces | None, switches: Sequence[Command], reads: Iterable[Command]
    ) -> dict[str, Reading]:
        if self._pacer:
            forces = self._pacer.scale(AT_REST if forces is None else forces)
        pushing = [] if forces is None else pushes(forces)
        changes = [*switches, *pushing]
        # A push always gets the same reply. A jump's reply varies, and a grip can cause events.
        outcomes = await self._world.attempt(*changes, *reads, may_lose=pushing)
        raise_unless_lost(outcomes[: len(changes)])
        self._controls.note(switches, outcomes)
        if self._pacer and not await self._pacer.measure():
            self._was_late = True
        readings = [
            o if isinstance(o, Reading) else expect(o, Reading) for o in outcomes[len(changes) :]
        ]
        return {reading.code: reading for reading in readings}

    def _in_sole_control(self, work: Callable[[], Awaitable[_Result]]) -> _Result:
        """Do the work. If another controller has acted, report that in place of any error."""
        try:
            result = self._loop.call(work)
        except PagiError:
            self._world.check_sole_control()
            raise
        self._world.check_sole_control()
        return result

    def _observation(self, readings: dict[str, Reading]) -> Observation:
        return {name: sensor.observe(readings) for name, sensor in self._sensors.items()}

    def _info(self) -> dict[str, Any]:
        return {"source": self.world.source}


def _among(known: Collection[str], what: str, chosen: Iterable[str]) -> list[str]:
    return [one_of(what, name, known) for name in ([chosen] if isinstance(chosen, str) else chosen)]
