import contextlib
import shutil
import signal
from collections import defaultdict
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings
from PIL import Image

from pagiclient.cli.root import pagi as root_command
from tests.support import DIALECTS

USUAL_MEDIA = {"reduced_motion": "reduce", "color_scheme": "light", "forced_colors": "none"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A background job ignores Ctrl+C, and so would the commands that tests start and interrupt.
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
        without_gpu = ["--disable-gpu", "--disable-software-rasterizer"]
        yield playwright.chromium.launch(executable_path=chromium, args=without_gpu)


@pytest.fixture(scope="module")
def idle_pages():
    """Blank pages, by the options that they were made with. A new one takes a second to make."""
    return defaultdict(list)


@pytest.fixture
def open_page(browser, idle_pages):
    """Open a file or an address. Any error, dialog or request for another file fails the test."""
    trouble = []

    def open_page(where, viewport=None, **options):
        address = where.as_uri() if isinstance(where, Path) else where
        media = {name: options.pop(name, usual) for name, usual in USUAL_MEDIA.items()}
        options = {"offline": isinstance(where, Path)} | options
        idle = idle_pages[str(options)]
        page = idle.pop() if idle else browser.new_page(**options)
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        page.emulate_media(media="screen", **media)
        cleanup.callback(idle.append, page)
        cleanup.callback(page.goto, "about:blank")
        listeners = dict.fromkeys(("console", "pageerror", "dialog"), lambda e: trouble.append(e))
        listeners["request"] = lambda request: request.url == address or trouble.append(request)
        for event, listener in listeners.items():
            page.on(event, listener)
            cleanup.callback(page.remove_listener, event, listener)
        page.goto(address)
        return page

    with contextlib.ExitStack() as cleanup:
        yield open_page
    assert trouble == []
