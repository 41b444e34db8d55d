"""pytest fixtures. They load only where a conftest.py says `pytest_plugins = ["mocks.fixtures"]`.

Each gives a running `Server`. `@pytest.mark.pagi(...)` passes options to it.
"""

import os
import re
import shutil
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from mocks.proxy.service import proxy
from mocks.replay.service import replay
from mocks.server import Server
from mocks.sim.service import Simulation, simulator

_PASSED = pytest.StashKey[bool]()
_REPLAY_OPTIONS = {"loose", "paced", "faults"}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--pagi-record",
        metavar="sim|HOST:PORT",
        help="make the recordings that pagi_replay lacks, from the simulator or from a world",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "pagi(**options): options for pagi_sim and pagi_replay")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Fail the test itself on a replay miss, even if its controller swallowed the error."""
    server = getattr(item, "funcargs", {}).get("pagi_replay")
    misses = getattr(server.service, "misses", []) if server else []
    try:
        yield
    except Exception as error:
        if misses:
            error.add_note(str(misses[0]))
        raise
    else:
        if misses:
            raise misses[0]
        item.stash[_PASSED] = True
    finally:
        misses.clear()  # reported once is enough


@pytest.fixture
def pagi_sim(request: pytest.FixtureRequest) -> Iterator[Server[Simulation]]:
    """A fresh simulator, in lockstep. Takes the options of `mocks.simulator`."""
    with simulator(**_options(request)) as server:
        yield server


@pytest.fixture
def pagi_replay(request: pytest.FixtureRequest, tmp_path: Path) -> Iterator[Server[Any]]:
    """A replay of `recordings/MODULE/TEST.jsonl`, which `--pagi-record` makes if it is missing."""
    path, options = _recording_path(request), _options(request)
    if path.exists():
        wanted = {name: options[name] for name in options.keys() & _REPLAY_OPTIONS}
        with replay(path, segment=None, **wanted) as replaying:
            yield replaying
        return

    world = request.config.getoption("--pagi-record")
    if world is None or os.environ.get("CI"):
        pytest.fail(
            f"The recording {path} is missing. Make it outside CI, with --pagi-record=sim or "
            "--pagi-record=HOST:PORT, and commit it.",
            pytrace=False,
        )
    draft = tmp_path / "pagi-draft.jsonl"
    with ExitStack() as stack:
        if world == "sim":
            wanted = {name: options[name] for name in options.keys() - _REPLAY_OPTIONS}
            sim = stack.enter_context(simulator(**wanted))
            world = f"{sim.host}:{sim.port}"
        host, _, port = world.rpartition(":")
        if not host or not port.isdigit():
            pytest.fail(f"--pagi-record takes sim or HOST:PORT, not {world!r}.", pytrace=False)
        yield stack.enter_context(proxy(draft, host, int(port)))
    if request.node.stash.get(_PASSED, False) and draft.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, path)


def _options(request: pytest.FixtureRequest) -> dict[str, Any]:
    markers = reversed(list(request.node.iter_markers("pagi")))  # the nearest wins
    return {name: value for marker in markers for name, value in marker.kwargs.items()}


def _recording_path(request: pytest.FixtureRequest) -> Path:
    test = request.node.nodeid.partition("::")[2]
    name = re.sub(r"[^a-z0-9_]+", "-", test.lower())[:100]
    if name != test:  # keep apart the tests that only case or punctuation tells apart
        name = f"{name.rstrip('-')}-{zlib.crc32(test.encode()):08x}"
    return request.path.parent / "recordings" / request.path.stem / f"{name}.jsonl"
