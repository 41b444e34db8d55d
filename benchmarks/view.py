"""The live page in chromium, what watching costs the world, and the Pillow painter."""

import contextlib
import json
import shutil
import socket
import statistics
import time
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Browser, sync_playwright
from websockets.sync.client import connect

import pagiclient
from benchmarks.harness import PAGI, Result, best_time, duration, megabytes_of, serving
from mocks import view
from mocks.sim import Game
from pagiclient.protocol.codec import TEXT

SECONDS = 5
KINDS = ("apple", "bacon", "bluePill", "redDynamite", "medkit", "wallBlock", "iceBlock", "steak")
# Counts the pictures that reach the screen, each of them once.
COUNT_FRAMES = """seconds => new Promise(done => {
    const [painted, paint] = [new Set(), pagi.stage.paint];
    pagi.stage.paint = function () { paint.call(this); painted.add(this.picture); };
    setTimeout(() => { delete pagi.stage.paint; done(painted.size / seconds); }, 1000 * seconds);
})"""


def shower(objects: int) -> Iterator[tuple[str, float, float]]:
    """Items in a block above the floor, clear of PAGI guy, who would eat them."""
    columns = (-24, -18, -12, 6, 12, 18)
    for n in range(objects):
        yield KINDS[n % len(KINDS)], columns[n % 6] + n % 5 / 5, n // 6 * 6


@contextlib.contextmanager
def simulator(*options: str) -> Iterator[tuple[int, int, str]]:
    """Yields the port, the process id and the page's address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        view_port = free.getsockname()[1]
    with serving(PAGI, "sim", "--port", 0, "--view-port", view_port, *options) as (port, pid):
        yield port, pid, f"http://127.0.0.1:{view_port}"


def frame_rate(browser: Browser, objects: int, senses: bool) -> Result:
    with simulator() as (port, _, url), browser.new_page() as page:
        page.goto(url)
        for name in ("Detailed", "Peripheral", "Touch") if senses else ():
            page.get_by_role("button", name=name).click()
        # Playwright's event loop has this thread, and the blocking client has its own.
        with pagiclient.connect_sync(port=port) as world:
            world.run(*(pagiclient.actions.DropItem(*item) for item in shower(objects)))
        page.wait_for_function("n => pagi.stage.picture.length > n", arg=objects)
        page.wait_for_timeout(300)
        page.get_by_role("button", name="Fit").click()
        rate = page.evaluate(COUNT_FRAMES, SECONDS)
    what = f"Live page, {objects} tumbling objects{', all senses' * senses}"
    goal = {"target": "30 frames/s", "met": rate >= 30} if objects == 100 else {}
    return Result(what, f"{rate:.0f} frames/s", **goal)


def trips(port: int, seconds: int) -> list[int]:
    """How many round trips there were in each second."""
    counts = [0] * seconds
    with pagiclient.connect_sync(port=port) as world:
        start = time.perf_counter()
        while (second := int(time.perf_counter() - start)) < seconds:
            world.run(pagiclient.actions.AddForce("BR", (1,)), pagiclient.actions.Sense("BP"))
            counts[second] += 1
    return counts


@contextlib.contextmanager
def stalled_pages(url: str) -> Iterator[None]:
    """They ask for their senses, and then neither read nor ask."""
    with contextlib.ExitStack() as pages:
        for _ in range(6):
            options: dict[str, Any] = {"origin": url, "proxy": None, "close_timeout": 0}
            page = pages.enter_context(connect(f"ws{url[4:]}/socket", **options))
            page.send(json.dumps({"do": "senses", "layers": view.LAYERS}))
        yield


def cost(browser: Browser, *options: str) -> Iterator[Result]:
    pace = "lockstep" if options else "paced"
    with (
        serving(PAGI, "sim", "--port", 0, *options) as (plain_port, _),
        simulator(*options) as (port, pid, url),
    ):

        def row(how: str) -> Result:
            """The two take turns, so that a slow spell of the machine falls on both."""
            turns = [trips(port, 1) + trips(plain_port, 1) for _ in range(SECONDS)]
            rate, plain = map(statistics.median, zip(*turns, strict=True))
            what = f"Round trips a second, {pace}, {how}"
            return Result(what, f"{rate:,.0f}", f"{plain:,.0f} without --view", rate / plain)

        yield row("page closed")
        with browser.new_page() as page:
            page.goto(url)
            yield row("page open")
        with stalled_pages(url):
            yield row("6 stalled pages")
            before = megabytes_of(pid)
            more = sum(trips(port, 2 * SECONDS))
            growth = megabytes_of(pid) - before
        yield Result(f"Memory gained in {more:,} more round trips, stalled", f"{growth:.1f} MB")


def painting(objects: int) -> Result:
    game, pictures = Game(TEXT), []
    for item in shower(objects):
        game.world.drop(*item)
    for _ in range(150):
        game.submit("addForce,BMH,1500")
        game.frame(1 / 30)
        pictures.append(view.picture_of(game))
    seconds = best_time(lambda: [view.paint(p, size=(640, 480)) for p in pictures], repeat=1)
    return Result(f"Pillow, 640 × 480, he walks, {objects} tumble", duration(seconds / 150))


def run() -> Iterator[Result]:
    yield from map(painting, (0, 100))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for objects, senses in (100, False), (100, True), (480, False):
            yield frame_rate(browser, objects, senses)
        yield from cost(browser)
        yield from cost(browser, "--lockstep")
