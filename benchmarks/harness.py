"""What every benchmark shares. A benchmark is a module whose `run()` yields `Result`s."""

import contextlib
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

PAGI = Path(sysconfig.get_path("scripts"), "pagi")


class Result(NamedTuple):
    """One row of the table. Values carry their units; a ratio above 1 is in our favour."""

    what: str
    ours: str
    alternative: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool | None = None


def best_time(work: Callable[[], object], repeat: int = 5) -> float:
    """The fewest seconds that `work` takes, which gives each side its best shot."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e-3)):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} µs"


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a fresh interpreter that runs `code`. Needs Linux."""
    report = "print(next(l for l in open('/proc/self/status') if 'VmHWM' in l).split()[1])"
    command = [sys.executable, "-c", f"{code}\n{report}"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return int(output.split()[-1]) / 1024


@contextlib.contextmanager
def serving(*command: object) -> Iterator[tuple[int, int]]:
    """Run a server in a process of its own. Yields its port and its process id."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*map(str, command)], text=True, **pipes) as process:
        try:
            yield int(process.stdout.readline().rpartition(":")[2]), process.pid
        finally:
            process.kill()


def megabytes_of(pid: int) -> float:
    """The peak resident memory of a running process. Needs Linux."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
