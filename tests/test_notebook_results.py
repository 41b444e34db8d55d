"""What a notebook shows for the results of `pagiclient` and `mocks`."""

import inspect
import io
import re

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

import mocks
import pagiclient
from docsite import notebooks
from mocks import view
from mocks.sim import Game
from pagiclient import actions, aspect, state
from pagiclient.protocol.codec import TEXT
from pagiclient.recording import read_records

LONGEST = 400  # characters: five lines of a notebook


def results(folder):
    """Whatever the public calls return, in a world where he sees a great deal."""
    scene = pagiclient.Scene().box("wall", -2.7, 6, width=30, height=15, fixed=True)
    path = folder / "run.jsonl"
    yield from (scene, scene.setup(), aspect("A") * 2, state("on"), mocks.Faults(), TEXT)
    yield from (pagiclient.ALWAYS, actions.push(1, 2), mocks.simulator(), view.Encoder())
    with mocks.simulator(task=scene, view=True) as sim:
        with sim.connect_sync(record=path) as world:
            yield from (sim, world, world.events(), sim.snapshot(), world.guy.look())
            yield from world.sense("BP", "A", "B4", "V15.10", "MDN", "MPN").values()
            yield from world.run(actions.Find("wall"), actions.jump(), actions.QueryItem("wall"))
            yield from world.run(actions.ListStates(), actions.Print("hello"))
            yield from world.attempt(actions.QueryItem("nothing"))
            world.mark("note", values=[*range(1000)])
        with pagiclient.LoopThread(sim.connect()) as thread:
            yield from (thread, thread.world.events(), sim.connect())
        yield mocks.proxy(folder / "other.jsonl", sim.host, sim.port)
    yield from (world, mocks.replay(path), read_records(path), *read_records(path))
    embedded = mocks.EmbeddedSimulator()
    with embedded.connect_sync() as world:
        yield from (embedded, world, embedded.connect(), world.every_trip(list, print))
    game = Game(TEXT, scene)
    picture = view.picture_of(game, view.LAYERS)
    yield from (game, *game.things(), *picture, view.Camera.around(picture))


def with_parts(result):
    yield result
    if not isinstance(result, Game | np.ndarray | Image.Image):  # whose parts are their insides
        names = [name for name in dir(result) if not name.startswith("_")]
        if isinstance(result, pagiclient.World | pagiclient.SyncWorld | pagiclient.LoopThread):
            for name in names:
                if not inspect.isroutine(part := getattr(result, name)):
                    yield from with_parts(part)
        elif isinstance(result, mocks.Server):
            yield result.service


def test_no_result_shows_a_memory_address_or_a_wall_of_text(tmp_path):
    formatter, seen = DisplayFormatter(), set()
    for result in results(tmp_path):
        for part in with_parts(result):
            text = formatter.format(part, include=["text/plain"])[0]["text/plain"]
            assert len(text) <= LONGEST, text
            assert not re.search(" at 0x", text), text
            seen |= set(type(part).__mro__)

    # So that a new public class has to be added above. Those that are left out are plain records.
    offered = [getattr(m, name) for m in (pagiclient, mocks, view) for name in m.__all__]
    plain = Exception, pagiclient.Event, pagiclient.Failure, pagiclient.Reason, int
    unseen = {c for c in offered if isinstance(c, type) and not issubclass(c, plain)} - seen
    assert unseen == {view.Look, view.LiveView}


def test_a_world_and_a_server_say_what_and_where_they_are(tmp_path):
    with mocks.simulator("json") as sim:
        place = f"127.0.0.1:{sim.port}"
        assert repr(sim) == f"<Simulator: json dialect, in lockstep, listening at {place}>"
        with sim.connect_sync(record=tmp_path / "a.jsonl") as world:
            assert "json dialect, connected, recorded in 'a.jsonl'" in repr(world)
            assert "walk_to" in repr(world.guy)
        assert "closed" in repr(world)
    assert "stopped" in repr(sim)


def test_what_he_sees_is_a_picture_with_row_0_at_the_bottom():
    seen = pagiclient.VisionMap("MPN", ["floor"] * 16 + [""] * 160)
    assert repr(seen) == "<VisionMap MPN: 11 rows of 16 cells, seeing 'floor' in 16>"
    image = Image.open(io.BytesIO(seen._repr_png_()))
    blue = [y for y in range(image.height) if image.getpixel((70, y)) == (0, 114, 178)]
    assert blue
    assert min(blue) > 0.8 * image.height


def test_what_he_sees_is_still_an_ordinary_array():
    scene = pagiclient.Scene().box("wall", -2.7, 6, width=30, height=15, fixed=True)
    with mocks.simulator(task=scene) as sim, sim.connect_sync() as world:
        seen = world.guy.look()
    assert seen._repr_png_().startswith(b"\x89PNG")
    assert repr(seen[-1, :2]) == "array(['wall', 'wall'], dtype='<U4')"
    assert repr((seen[-1] == "wall").sum()) == repr(np.int64(31))


@pytest.mark.filterwarnings("ignore::RuntimeWarning:zmq")  # about its event loop on Windows
def test_a_fresh_kernel_shows_plots_and_progress_without_pyplot_or_widgets(tmp_path):
    slow = """
import sys, threading
from analysis.style import new_figure
from pagiclient.cli import progress, progress_bar

progress_bar._SECONDS_UNSEEN = 0
drawn, publisher = threading.Event(), get_ipython().display_pub
def publish(data, *rest, real=publisher.publish, **options):
    real(data, *rest, **options)
    bars.append(data["text/html"])
    drawn.set() if "3/4" in bars[-1] else None
bars, publisher.publish = [], publish
with progress("<b>Slow</b>", 4) as report:
    report(3)
    assert drawn.wait(30)
assert '&lt;b&gt;Slow&lt;/b&gt; <progress value="3" max="4"></progress> 3/4 ' in bars
"""
    cells = [slow, "new_figure()", "assert 'matplotlib.pyplot' not in sys.modules"]
    done = notebooks.run(new_notebook(cells=[*map(new_code_cell, cells)]), tmp_path)
    (bar,), (plot,), _ = (cell.outputs for cell in done.cells)
    assert bar.data["text/html"] == ""  # cleared at the end
    assert "image/png" in plot.data
