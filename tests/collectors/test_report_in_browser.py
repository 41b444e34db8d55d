import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import collectors

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = "\"'></title></option></svg></script><img src=//a.invalid onerror=alert(1)>{{7*7}}$(id)"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return collectors.study(tmp_path_factory.mktemp("a study"), trials=45, seed=0)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, study):
    """Open a report. Any error, dialog or request for another file fails the test."""
    trouble = []

    def open_page(path=None, **options):
        address = (path or study.recording.with_name("report.html")).as_uri()
        page = browser.new_page(**{"offline": True, "reduced_motion": "reduce"} | options)
        for event in "console", "pageerror", "dialog":
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda request: request.url == address or trouble.append(request))
        page.goto(address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert trouble == []


def rise_on_screen(page, outcome):
    """In world units, by the water's depth of 2.4."""
    parts = f"#lane-{outcome} .start", f"#lane-{outcome} .object", ".pagi-water"
    start, now, water = (page.locator(part).bounding_box() for part in parts)
    return (start["y"] - now["y"]) * 2.4 / water["height"]


def last(study, outcome):
    return study.trials.query("outcome == @outcome").iloc[-1]


def test_the_controls_play_a_chosen_trial(visit, study):
    page, trial = visit(), last(study, "float")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.select_option("[name=float]", str(trial["trial"]))
    page.clock.run_for(200)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(2000)
    assert 0 < rise_on_screen(page, "float") < trial["height_change"] - 0.1

    page.get_by_role("button", name="Play").click()
    page.clock.run_for(1400)
    expect(page.locator("output")).to_have_text("1.50 s")
    assert rise_on_screen(page, "float") == pytest.approx(trial["height_change"], abs=0.02)

    page.get_by_role("slider").press("Home")
    assert rise_on_screen(page, "float") == pytest.approx(0, abs=0.02)


def test_a_click_on_a_mark_chooses_its_trial(visit, study):
    page, trial = visit(), last(study, "sink")
    page.locator(f"[data-trial='{trial['trial']}']").click()
    expect(page.locator("[name=sink]")).to_have_value(str(trial["trial"]))
    colour = "rgb({red},{green},{blue})".format(**trial)
    expect(page.locator("#lane-sink .object")).to_have_attribute("fill", colour)


def test_the_tank_plays_when_it_comes_into_view(visit):
    page = visit(reduced_motion="no-preference")
    page.evaluate("performance.now = () => 0")  # so that it cannot finish before we look
    page.locator("#tank").scroll_into_view_if_needed()
    expect(page.get_by_role("button")).to_have_text("Pause")


def test_heavier_is_higher_and_larger_is_further_right(visit, study):
    centres = "marks => marks.map(m => [m.x.baseVal.value, -m.y.baseVal.value])"
    across, up = zip(*visit().locator("[data-trial]").evaluate_all(centres), strict=True)
    drawn = study.trials.assign(across=across, up=up)
    assert drawn["area"].corr(drawn["across"]) == pytest.approx(1, abs=1e-4)
    assert drawn["mass"].corr(drawn["up"]) == pytest.approx(1, abs=1e-4)


def test_without_scripts_the_tank_shows_how_trials_ended(visit, study):
    page = visit(java_script_enabled=False)
    change = study.trials.query("outcome == 'sink'")["height_change"].iloc[0]
    assert rise_on_screen(page, "sink") == pytest.approx(change, abs=0.02)
    expect(page.locator("button")).to_be_hidden()


def test_it_fits_a_phone_and_prints_without_controls(visit):
    page = visit(viewport={"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.emulate_media(media="print")
    expect(page.locator("button")).to_be_hidden()
    expect(page.locator("#lane-float")).to_be_visible()


def test_hostile_names_stay_text(visit, study, tmp_path):
    header, rest = study.recording.read_text(encoding="utf-8").split("\n", 1)
    header = json.loads(header) | {"started": HOSTILE, "versions": {HOSTILE: "\ud800\u202e"}}
    header["settings"] |= {HOSTILE: 1, "water_density": HOSTILE}
    recording = tmp_path / "&amp; {{7+7}} 'a'.jsonl"
    rest = rest.replace('"sink"', json.dumps(HOSTILE))
    recording.write_text(f"{json.dumps(header)}\n{rest}", encoding="utf-8")
    collectors.report(recording, tmp_path / "report.html")

    page = visit(tmp_path / "report.html", viewport={"width": 320, "height": 640})
    assert page.title().endswith(recording.name)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    for place in "dl", "#explanations", "#outcomes":
        assert HOSTILE in page.locator(place).text_content()
    assert page.inner_text("pre").strip() == "pagi study --out again --seed 0 --trials 45"
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.locator("#outcomes use.other[data-trial]").first.click(force=True)
