import base64
import io

import pytest
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect

import mocks
from pagiclient import Scene
from tests.support import Controller

HOSTILE = "</script><img src=//a.invalid onerror=alert(1)>{0}"
PHONE = {"viewport": {"width": 320, "height": 640}, "device_scale_factor": 2, "has_touch": True}


@pytest.fixture
def sim():
    scene = Scene().add("apple", 10, 0).box("crate", -12, 0, width=4, height=3, colour="teal")
    with mocks.simulator(task=scene, view=True) as sim:
        yield sim


@pytest.fixture
def visit(sim, open_page):
    def visit(**options):
        page = open_page(sim.view_url, **options)
        expect(page.get_by_role("button", name="Pause")).to_be_enabled()
        return page

    return visit


def pixel(page, x, y):
    box = page.locator("canvas").bounding_box()
    left, top = page.evaluate("place => pagi.stage.toScreen(...place)", [x, y])
    return box["x"] + left, box["y"] + top


def view_of(page):
    return page.evaluate("pagi.stage.paint(), pagi.stage.view")


def test_the_camera_and_the_pointer(visit):
    page = visit()
    first, apple = view_of(page), pixel(page, 10, 0)
    page.mouse.move(*apple)
    expect(page.locator(".pagi-tip")).to_have_text("applex 10.00, y 0.00")

    page.get_by_role("button", name="Zoom in").click()
    assert view_of(page)["scale"] == pytest.approx(1.5 * first["scale"])
    page.get_by_role("button", name="Fit").click()
    assert view_of(page) == first
    page.mouse.move(*apple)
    page.mouse.wheel(0, -100)
    page.wait_for_function("scale => pagi.stage.view.scale > scale", arg=first["scale"])
    assert pixel(page, 10, 0) == pytest.approx(apple, abs=1)

    page.mouse.down()
    page.mouse.move(apple[0] - 50, apple[1] + 30)
    page.mouse.up()
    assert pixel(page, 10, 0) == pytest.approx((apple[0] - 50, apple[1] + 30), abs=1)
    page.keyboard.press("f")
    assert view_of(page)["x"] == pytest.approx(-2.7, abs=0.01)
    page.keyboard.press("ArrowRight")
    assert view_of(page)["x"] > -2
    expect(page.get_by_role("button", name="Follow")).to_have_attribute("aria-pressed", "false")


def test_the_operator_s_controls_and_hostile_text(visit, sim):
    page = visit()
    with Controller(sim.port) as controller:
        controller.send(f"setState,{HOSTILE},-1\nsetReflex,{HOSTILE},BPy|>|9,addForce|J|0\n")
        controller.send(f"say,N,{HOSTILE},60,5,5\n{HOSTILE}\n")
        expect(page.locator("#states")).to_have_text(HOSTILE)
        expect(page.locator("#reflexes")).to_have_text(HOSTILE + "if BPy > 9: addForce J")
        expect(page.locator(".error")).to_contain_text(HOSTILE)
        page.mouse.move(*pixel(page, 5, 7))
        expect(page.locator(".pagi-tip")).to_contain_text(HOSTILE)
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)

        page.get_by_label("Message to the controller").fill("eat the apple")
        page.keyboard.press("Enter")
        while "eat the apple" not in controller.read():
            pass
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#time")).to_have_text("0.00 s")
    expect(page.locator("#controllers")).to_have_text("No controller")
    page.get_by_role("button", name="Step").click()
    expect(page.locator("#time")).to_have_text("0.02 s")
    expect(page.locator("#notice")).to_contain_text("until you resume")

    page.get_by_label("Item to drop").select_option("bacon")
    page.get_by_role("button", name="Drop").click()
    page.mouse.click(*pixel(page, -3, 0))
    expect(page.locator(".operator").last).to_contain_text("Dropped bacon")
    places = sim.call(lambda sim: {t.name: tuple(t.body.position) for t in sim.game.things()})
    assert places["bacon"] == pytest.approx((-3, 0), abs=0.1)
    page.get_by_role("button", name="Detailed").click()
    page.wait_for_function("() => pagi.stage.picture.at(-1).lit.length > 100")


def test_a_repeating_line_keeps_one_row_and_the_log_can_be_held(visit, sim, monkeypatch):
    monkeypatch.setattr("mocks.view.live.log.FOLD_SECONDS", 100)
    page = visit()
    with Controller(sim.port) as controller:
        controller.send("jump\n" + "".join(f"addForce,BMH,{n}\n" for n in range(70)))
        expect(page.locator(".command").last).to_contain_text("addForce,BMH,69×70")
        expect(page.locator("#log li")).to_have_count(4)
        page.get_by_role("button", name="Freeze").click()
        controller.send("setState,later,-1\n")
        expect(page.locator("#states")).to_have_text("later")
        assert "later" not in page.inner_text("#log")
        page.get_by_role("button", name="Freeze").click()
        expect(page.locator("#log")).to_contain_text("setState,later,-1")
    page.get_by_role("button", name="Events and errors").click()
    expect(page.locator("#log li:visible")).to_have_class(["error"])


def test_on_a_phone_it_fits_is_sharp_matches_pillow_and_can_be_pinched(visit, sim):
    page = visit(**PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.evaluate("pagi.stage.fit([-7, -2, 18, 18])")
    view = view_of(page)
    png = page.locator("canvas").evaluate("canvas => canvas.toDataURL().split(',')[1]")
    canvas = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    assert canvas.size == (2 * view["width"], 2 * view["height"])
    pillow = sim.snapshot(camera=(-7, -2, 18, 18), size=canvas.size)
    assert max(ImageStat.Stat(ImageChops.difference(canvas, pillow)).mean) < 2

    touch = page.context.new_cdp_session(page)
    for kind, right in ("touchStart", 150), ("touchMove", 200):
        fingers = [{"x": 100, "y": 250, "id": 0}, {"x": right, "y": 250, "id": 1}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function("s => Math.abs(pagi.stage.view.scale / s - 2) < 0.05", arg=view["scale"])
