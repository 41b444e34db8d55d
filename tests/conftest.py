from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from pagiclient.cli.root import pagi as root_command

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
