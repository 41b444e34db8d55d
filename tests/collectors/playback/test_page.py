import pytest

import collectors
import mocks
from collectors.playback.framing import frame_action
from mocks import view
from pagiclient import Scene

HOSTILE = "</script><img src=//a.invalid onerror=alert(1)>{{7*7}}<!--"
FIND = "name => pagi.player.stage.picture.find(f => f.look.name === name && !f.look.layer).y"


@pytest.fixture
def fall(path):
    with (
        mocks.simulator(task=Scene().box("box", 4, 30)) as sim,
        sim.connect_sync(record=path) as world,
    ):
        world.say(HOSTILE)
        world.tick(69)
    return path


@pytest.mark.parametrize("width", [320, 1200])
def test_the_timeline_seeks_and_plays(open_page, fall, tmp_path, width):
    made = collectors.render(fall, tmp_path / "a.html", speed=4, senses=["touch"])
    page = open_page(made.path, viewport={"width": width, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.get_by_role("button", name="Touch").get_attribute("aria-pressed") == "true"
    assert page.get_by_text("Exact:").is_visible()
    assert not page.get_by_text("Reconstruction", exact=True).is_visible()
    assert page.locator("img").count() == 1

    page.get_by_label("Time").fill("25")
    assert page.inner_text(".pagi-clock") == "0.50 / 1.00 s"
    assert page.evaluate(FIND, "box") == pytest.approx(29.5 - 9.81 / 8, abs=0.15)
    page.get_by_label("Play").click()
    page.get_by_text("1.00 / 1.00 s").wait_for()
    assert page.evaluate(FIND, "box") == pytest.approx(29.5 - 9.81 / 2, abs=0.25)


def test_a_reconstruction_says_so(open_page, fall, tmp_path):
    fall.write_text(fall.read_text().replace('"lockstep":true', '"lockstep":false'))
    page = open_page(collectors.render(fall, tmp_path / "a.html").path)
    assert page.get_by_text("Reconstruction", exact=True).is_visible()
    assert page.get_by_text("kept its own pace").is_visible()


def test_a_light_object_that_leaps_from_the_water_stays_in_the_picture(open_page, path, tmp_path):
    lightest = {"min_mass": 0.2, "max_mass": 0.2, "min_area": 1, "seconds": 3}
    collectors.collect("floating", path, trials=1, **lightest)
    collectors.report(path, tmp_path / "a.html")
    page = open_page(tmp_path / "a.html")
    highest = """() => {
        const { stage } = pagi.player;
        let top = -Infinity;
        for (let time = 0; time < 3000; time += 20) {
            pagi.player.seek(time);
            top = Math.max(top, stage.picture.find(f => f.look.name === "pagi-object-1").y + 1);
        }
        return stage.toScreen(0, top)[1];
    }"""
    for width in 320, 1280:
        page.set_viewport_size({"width": width, "height": 700})
        buttons = page.locator(".pagi-bar").evaluate("bar => bar.offsetTop + bar.offsetHeight")
        assert page.evaluate(highest) > buttons


def test_the_camera_holds_a_leap_that_lasts_one_picture():
    rest = view.picture_of(mocks.EmbeddedSimulator(task=Scene().box("box", 4, 0)).game)
    leap = [f._replace(y=20) if f.look.name == "box" else f for f in rest]
    camera = frame_action([rest] * 3 + [leap] + [rest] * 900)
    assert camera.y + camera.height / 2 > 21


@pytest.mark.parametrize(("name", "shown"), [("a.png", "img"), ("a.html", "iframe")])
def test_a_notebook_shows_what_was_rendered(open_page, fall, tmp_path, name, shown):
    made = collectors.render(fall, tmp_path / name)
    assert repr(made).endswith(f"{name}: 1.00 s of the world's time, exact>")
    (cell := tmp_path / "cell.html").write_text(
        f"<meta charset=utf-8>{made._repr_html_()}", "utf-8"
    )
    page = open_page(cell)
    if shown == "img":
        assert page.locator("img").evaluate("image => image.naturalWidth") == 1280
    else:
        page.frame_locator("iframe").get_by_text("/ 1.00 s").wait_for()
