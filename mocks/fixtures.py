"""pytest fixtures. They load only where a conftest.py says `pytest_plugins = ["mocks.fixtures"]`.

Each gives a running `Server`. `@pytest.mark.pagi(...)` passes options to it.
"""

import inspect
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
from mocks.replay.service import Replay, replay
from mocks.server import Server
from mocks.simulation import Simulator, simulator
from pagiclient.text import nearest_hint

_PASSED = pytest.StashKey[bool]()
_DRAFT = pytest.StashKey[tuple[Path, Path]]()  # a new recording, and where it belongs
_REPLAY_OPTIONS = {"loose", "paced", "faults"}
_SIM_OPTIONS = {*inspect.signature(simulator).parameters}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--pagi-record",
        metavar="sim|HOST:PORT",
        help="make the recordings that pagi_replay lacks, from the simulator or from a world",
    )
    parser.addoption(
        "--pagi-record-again",
        action="store_true",
        help="with --pagi-record, also replace the recording of each test that passes",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "pagi(**options): options for pagi_sim and pagi_replay")
    if config.getoption("--pagi-record-again"):
        if config.getoption("--pagi-record") is None:
            raise pytest.UsageError("--pagi-record-again needs --pagi-record=sim or HOST:PORT.")
        if os.environ.get("CI"):
            raise pytest.UsageError("--pagi-record-again is refused where CI is set.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Fail the test itself on a replay miss, even if its controller swallowed the error."""
    server = getattr(item, "funcargs", {}).get("pagi_replay")
    if not (server and isinstance(service := server.service, Replay)):
        return (yield)
    try:
        yield
    except Exception as error:
        service.finish(error)
        raise
    else:
        # Another fixture may send more while it is torn down, so the end of the block checks too.
        is_unused = not server.has_clients() and service.unplayed and not service.unplayed.begun
        if service.misses:
            raise service.misses[0]
        if service.unplayed:
            service.unplayed.check_connections()
            if is_unused:
                service.unplayed.check_segments()
    finally:
        service.misses.clear()  # so that it is reported only once


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Keep a new recording only once its test has passed, teardown included."""
    report = yield
    if report.when == "call" or not report.passed:
        item.stash[_PASSED] = report.passed and item.stash.get(_PASSED, True)
    if report.when == "teardown" and item.stash.get(_PASSED, False) and _DRAFT in item.stash:
        _keep(*item.stash[_DRAFT])
    return report


@pytest.fixture
def pagi_sim(request: pytest.FixtureRequest) -> Iterator[Simulator]:
    """A running simulator in lockstep, which is new for each test.

    `@pytest.mark.pagi(...)` on the test passes it the options of `mocks.simulator`, such as
    `dialect="json"` or `task="jar"`.

    Yields:
        The simulator. Connect to it with `pagi_sim.connect_sync()` or `pagi_sim.connect()`.
    """
    with simulator(**_options(request, _SIM_OPTIONS)) as server:
        yield server


@pytest.fixture
def pagi_replay(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Server[Any]]:
    """A running replay of this test's own recording.

    The recording is `recordings/MODULE/TEST.jsonl`, beside the test's file. To make one that is
    missing, run pytest with `--pagi-record=sim` or `--pagi-record=HOST:PORT`. It is kept only if
    the test passes. Add `--pagi-record-again` to replace the recordings that exist.

    The test fails if its recording is missing, if the controller sends a request that was not
    recorded, or if it leaves recorded requests out. `@pytest.mark.pagi(...)` passes on the options
    `loose`, `paced` and `faults` of `mocks.replay`.

    Yields:
        The server. Connect to it with `pagi_replay.connect_sync()` or `pagi_replay.connect()`.
    """
    path, options = _recording_path(request), _options(request, _REPLAY_OPTIONS)
    if path.exists() and not request.config.getoption("--pagi-record-again"):
        with replay(path, segment=None, **options) as replaying:
            yield replaying
            if not request.node.stash.get(_PASSED, False):
                replaying.service.unplayed = None  # the test has a failure or a skip of its own
        return

    world = request.config.getoption("--pagi-record")
    if world is None or os.environ.get("CI"):
        pytest.fail(
            f"The recording {path} is missing. Make it outside CI, with --pagi-record=sim or "
            "--pagi-record=HOST:PORT, and commit it.",
            pytrace=False,
        )
    draft = tmp_path_factory.mktemp("pagi") / path.name
    with ExitStack() as stack:
        if world == "sim":
            options = _options(request, _SIM_OPTIONS - _REPLAY_OPTIONS)
            sim = stack.enter_context(simulator(**options))
            world = f"{sim.host}:{sim.port}"
        host, _, port = world.rpartition(":")
        if not host or not port.isdigit():
            pytest.fail(f"--pagi-record takes sim or HOST:PORT, not {world!r}.", pytrace=False)
        yield stack.enter_context(proxy(draft, host, int(port)))
    if draft.exists():
        request.node.stash[_DRAFT] = draft, path


def _keep(draft: Path, path: Path) -> None:
    """The last step stays within one folder, so that the old file is never half overwritten."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Path(shutil.move(draft, path.with_suffix(".new"))).replace(path)


def _options(request: pytest.FixtureRequest, wanted: set[str]) -> dict[str, Any]:
    """One mark may serve both fixtures, so each takes its own. Any other option fails the test."""
    markers = [*request.node.iter_markers("pagi")][::-1]  # the nearest wins
    options = {name: value for marker in markers for name, value in marker.kwargs.items()}
    if any(marker.args for marker in markers):
        pytest.fail('Name each option of the pagi mark, as in dialect="json".', pytrace=False)
    known = _SIM_OPTIONS | _REPLAY_OPTIONS
    for name in options.keys() - known:
        pytest.fail(f"The pagi mark has no {name!r}.{nearest_hint(name, known)}", pytrace=False)
    return {name: options[name] for name in options.keys() & wanted}


def _recording_path(request: pytest.FixtureRequest) -> Path:
    test = request.node.nodeid.partition("::")[2]
    name = re.sub(r"[^a-z0-9_]+", "-", test.lower())[:100]
    if name != test:  # keep apart the tests that only case or punctuation tells apart
        name = f"{name.rstrip('-')}-{zlib.crc32(test.encode()):08x}"
    return request.path.parent / "recordings" / request.path.stem / f"{name}.jsonl"
