"""Check a world without harming it: nothing here but reading sensors."""

import platform
import time
from collections.abc import Iterator
from importlib import metadata
from typing import NamedTuple

from pagiclient.client.sync import SyncWorld, connect_sync
from pagiclient.errors import CommandFailed, PagiError, ReplyLost
from pagiclient.protocol import sensors
from pagiclient.protocol.commands import Sense

TRIPS_NEEDED = 15  # a second
_TRIPS, _LONGEST_TIMING = 30, 2.0
_TASK_SIZED = (*sensors.POSE, "B0", "B4")  # as many replies as a trip of the floating task has
_FAMILIES = {
    "pose": sensors.POSE,
    "touch": sensors.TOUCH,
    "detailed vision": ("V0.0", "V30.20", "MDN"),
    "peripheral vision": ("P0.0", "P15.10", "MPN"),
}


class Check(NamedTuple):
    check: str
    ok: bool
    detail: str


def examine(host: str, port: int, timeout: float) -> list[Check]:
    """The checks in order, as far as the connection lasts, and then the verdict."""
    checks: list[Check] = []
    try:
        with connect_sync(host, port, timeout=timeout) as world:
            checks.append(Check("connection", True, f"{host}:{port}"))
            checks.append(Check("dialect", True, world.dialect))
            checks.append(Check("source", True, world.source))
            checks.extend(_check_sensors(world))
            checks.append(_check_speed(world))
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


def _check_speed(world: SyncWorld) -> Check:
    start, trips = time.perf_counter(), 0
    while trips < _TRIPS and time.perf_counter() - start < _LONGEST_TIMING:
        world.attempt(*map(Sense, _TASK_SIZED))
        trips += 1
    rate = trips / (time.perf_counter() - start)
    detail = f"{rate:.0f} a second; tasks need {TRIPS_NEEDED}"
    if rate < TRIPS_NEEDED:
        detail += ". Close other clients, remove streaming reflexes, or lighten the scene."
    return Check("round trips", rate >= TRIPS_NEEDED, detail)


def _verdict(checks: list[Check]) -> Check:
    failed = [check.check for check in checks if not check.ok]
    facts = [f"{c.check} {c.detail}" for c in checks if c.check in ("dialect", "source")]
    facts += [f"pagiclient {metadata.version('pagiclient')}", f"Python {platform.python_version()}"]
    summary = f"not ready; failed: {', '.join(failed)}" if failed else "ready for tasks"
    cause = next((f" {check.detail}" for check in checks if not check.ok), "")
    said = f"{summary} ({', '.join(facts)}, {platform.platform()}).{cause}"
    return Check("verdict", not failed, said)
