import shutil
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


@pytest.fixture(scope="module")
def browser():
    """Chromium. Playwright runs an event loop while it lasts, so no async test can be near it."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Open a file or an address. Any error, dialog or request for another file fails the test."""
    trouble = []

    def open_page(where, **options):
        address = where.as_uri() if isinstance(where, Path) else where
        usual = {"offline": isinstance(where, Path), "reduced_motion": "reduce"}
        page = browser.new_page(**usual | options)
        for event in "console", "pageerror", "dialog":
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda request: request.url == address or trouble.append(request))
        page.goto(address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert trouble == []
