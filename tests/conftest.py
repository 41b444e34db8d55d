import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings
from PIL import Image

from pagiclient.cli.root import pagi as root_command
from tests.support import DIALECTS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    """The folder of transcripts, task files and published data that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference material in ../shared, which is not distributed")
    return folder


@pytest.fixture
def pagi():
    """Run a `pagi` command in this process. A traceback fails the test."""
    return lambda *args: CliRunner().invoke(root_command, map(str, args), catch_exceptions=False)


@pytest.fixture(params=DIALECTS)
def dialect(request):
    return request.param


@pytest.fixture
def box(tmp_path):
    """An image of 50 by 50 pixels, which makes an item of one unit a side."""
    path = tmp_path / "a box.png"
    Image.new("RGB", (50, 50), "brown").save(path)
    return path
