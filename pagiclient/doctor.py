"""The checks of `pagi doctor`. They only read sensors, so they change nothing in the world."""

import platform
import time
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import NamedTuple

from pagiclient.client.sync import SyncWorld, connect_sync
from pagiclient.errors import CommandFailed, PagiError, ReplyLost
from pagiclient.protocol import sensors
from pagiclient.protocol.commands import Sense

TRIPS_NEEDED = 15  # round trips a second
_TRIPS, _SWEEPS = 30, 60  # enough sweeps for the speed-up to be tried and judged
_LONGEST_TIMING = 2.0  # seconds
_SWEEP = (*sensors.POSE, *sensors.TOUCH)
_TASK_SIZED = (*sensors.POSE, "B0", "B4")  # as many replies as a trip of the floating task has
_FAMILIES = {
    "pose": sensors.POSE,
    "touch": sensors.TOUCH,
    "detailed vision": ("V0.0", "V30.20", "MDN"),
    "peripheral vision": ("P0.0", "P15.10", "MPN"),
}


class Check(NamedTuple):
    """One row of the report: what was checked, whether it passed, and what was found."""

    check: str
    ok: bool
    detail: str


def examine(host: str, port: int, timeout: float) -> list[Check]:
    """Run the checks in order, until one loses the connection. The last row is the verdict."""
    checks: list[Check] = []
    try:
        with connect_sync(host, port, timeout=timeout) as world:
            checks.append(Check("connection", True, f"{host}:{port}"))
            checks.append(Check("dialect", True, world.dialect))
            checks.append(Check("source", True, world.source))
            checks.extend(_check_sensors(world))
            checks.append(_check_speed(world))
            checks.extend(_check_sweeps(world))
    except PagiError as error:
        checks.append(Check("connection", False, str(error)))
    return [*checks, _verdict(checks)]


def _check_sensors(world: SyncWorld) -> Iterator[Check]:
    for family, codes in _FAMILIES.items():
        try:
            world.sense(*codes)
        except (CommandFailed, ReplyLost) as error:
            yield Check(family, False, str(error))
        else:
            yield Check(family, True, f"{len(codes)} of {len(codes)} readings")


def _trips_a_second(world: SyncWorld, codes: Sequence[str], most_trips: int) -> float:
    start, trips = time.perf_counter(), 0
    while trips < most_trips and time.perf_counter() - start < _LONGEST_TIMING:
        world.attempt(*map(Sense, codes))
        trips += 1
    return trips / (time.perf_counter() - start)


def _check_speed(world: SyncWorld) -> Check:
    rate = _trips_a_second(world, _TASK_SIZED, _TRIPS)
    detail = f"{rate:.0f} a second; tasks need {TRIPS_NEEDED}"
    if rate < TRIPS_NEEDED:
        detail += ". Close other clients, remove streaming reflexes, or lighten the scene."
    return Check("round trips", rate >= TRIPS_NEEDED, detail)


def _check_sweeps(world: SyncWorld) -> Iterator[Check]:
    """These always pass, since every task works without the speed-up."""
    rate = _trips_a_second(world, _SWEEP, _SWEEPS)
    yield Check("sweeps", True, f"{rate:.0f} a second, of {len(_SWEEP)} readings each")
    yield Check("speed-up", True, str(world.speed_up_status()))


def _verdict(checks: list[Check]) -> Check:
    failed = [check.check for check in checks if not check.ok]
    facts = [f"{c.check} {c.detail}" for c in checks if c.check in ("dialect", "source")]
    facts += [f"pagiclient {metadata.version('pagiclient')}", f"Python {platform.python_version()}"]
    summary = f"not ready; failed: {', '.join(failed)}" if failed else "ready for tasks"
    cause = next((f" {check.detail}" for check in checks if not check.ok), "")
    said = f"{summary} ({', '.join(facts)}, {platform.platform()}).{cause}"
    return Check("verdict", not failed, said)
