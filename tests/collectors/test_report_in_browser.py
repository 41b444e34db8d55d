import json

import pytest

import collectors

HOSTILE = "\"'></title></option></svg></script><img src=//a.invalid onerror=alert(1)>{{7*7}}$(id)"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return collectors.study(tmp_path_factory.mktemp("a study"), trials=45, seed=0)


@pytest.fixture
def visit(open_page, study):
    usual = study.recording.with_name("report.html")
    return lambda path=usual, **how: open_page(path, **how)


def test_heavier_is_higher_and_larger_is_further_right(visit, study):
    centres = """marks => marks.map(mark => {
        const { x, y, width, height } = mark.getBoundingClientRect();
        return [Number(mark.href.baseVal.split("-")[1]), x + width / 2, -y - height / 2];
    })"""
    _, across, up = zip(*sorted(visit().locator("svg a").evaluate_all(centres)), strict=True)
    drawn = study.trials.assign(across=across, up=up)
    assert drawn["area"].corr(drawn["across"]) == pytest.approx(1, abs=1e-4)
    assert drawn["mass"].corr(drawn["up"]) == pytest.approx(1, abs=1e-4)


def test_it_fits_a_phone(visit):
    page = visit(viewport={"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_hostile_names_stay_text(visit, study, tmp_path):
    header, rest = study.recording.read_text(encoding="utf-8").split("\n", 1)
    header = json.loads(header) | {"started": HOSTILE, "versions": {HOSTILE: "\ud800\u202e"}}
    header["settings"] |= {HOSTILE: 1}
    recording = tmp_path / "&amp; {{7+7}} 'a'.jsonl"
    rest = rest.replace('"sink"', json.dumps(HOSTILE))
    recording.write_text(f"{json.dumps(header)}\n{rest}", encoding="utf-8")
    collectors.report(recording, tmp_path / "report.html")

    page = visit(tmp_path / "report.html", viewport={"width": 320, "height": 640})
    assert page.title().endswith(recording.name)
    assert (page.locator("img").count(), page.locator("script").count()) == (1, 2)  # the player's
    for place in "dl", "#columns", "table >> nth=-1":
        assert HOSTILE in page.locator(place).text_content()
    assert page.inner_text("pre").strip() == "pagi study --out again --seed 0 --trials 45"
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_mark_in_a_plot_plays_its_trial(visit, study):
    page, row = visit(), study.trials.iloc[7]
    page.locator('svg a[*|href="#trial-8"]').first.dispatch_event("click")
    chosen = page.get_by_label("Trial", exact=True).locator("option:checked").text_content()
    assert chosen.startswith(f"Trial 8: mass {row['mass']:.3g}, area ")
    assert chosen.endswith(f"→ outcome {row['outcome']}")
    assert len(page.context.pages) == 1

    page.get_by_label("Time").press("End")
    ringed = """() => {
        const { picture, layers } = pagi.player.stage;
        return picture.filter(figure => layers.has(figure.look.layer)).map(figure => figure.y);
    }"""
    assert page.evaluate(ringed) == pytest.approx([row["end_y"]], abs=0.03)


def test_a_still_stands_in_for_the_player_in_print_and_without_scripts(visit):
    page = visit()
    assert not page.locator("#player img").is_visible()
    page.emulate_media(media="print")
    assert not page.locator("#player canvas").is_visible()
    assert page.locator("#player img").is_visible()
    assert visit(java_script_enabled=False).locator("#player img").is_visible()
