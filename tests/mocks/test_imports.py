import subprocess
import sys

import pytest

CHECK = """
import inspect, mocks
from mocks import proxy, replay
import mocks.proxy.batches, mocks.replay.cursor
for call in (proxy, replay, mocks.proxy, mocks.replay):
    assert "recording" in inspect.signature(call).parameters
assert mocks.sim.Game and mocks.Faults and mocks.simulator
"""


@pytest.mark.parametrize("first", ["mocks", "mocks.replay.steps, mocks.proxy", "mocks.fixtures"])
def test_the_calls_that_share_a_name_with_a_folder_work_whatever_was_imported_first(first):
    subprocess.run([sys.executable, "-c", f"import {first}{CHECK}"], check=True)
