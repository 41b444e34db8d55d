import pytest

import collectors
import mocks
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
