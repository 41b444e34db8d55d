import dataclasses
import io
import itertools
import json
import math
import re
import statistics
from pathlib import Path

import pytest
from PIL import Image, ImageStat

import analysis
import collectors
from collectors.playback import trials

HOSTILE = "\"'></title></option></svg></script><img src=//a.invalid onerror=alert(1)>{{7*7}}$(id)"


# Every piece of text that sticks out of the window, of its plot, or of a box that cuts it off.
CLIPPED = """() => {
    const clipped = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const window = { left: 0, right: innerWidth, top: -Infinity, bottom: Infinity };
    while (walker.nextNode()) {
        const node = walker.currentNode, range = new Range();
        if (!node.data.trim() || !node.parentElement.checkVisibility()) continue;
        range.selectNode(node);
        const text = range.getBoundingClientRect(), boxes = [window];
        for (let box = node.parentElement; box; box = box.parentElement) {
            const cuts = getComputedStyle(box).overflow !== "visible" || box.tagName === "TD";
            if (cuts) boxes.push(box.getBoundingClientRect());
        }
        const out = box => Math.max(box.left - text.left, text.right - box.right,
                                    box.top - text.top, text.bottom - box.bottom);
        if (text.width && boxes.some(box => out(box) > 1.5)) clipped.push(node.data);
    }
    for (const box of document.querySelectorAll("input, select, button"))
        if (box.scrollWidth > box.clientWidth + 1) clipped.push(box.ariaLabel);
    return clipped;
}"""
OPEN_ALL = "document.querySelectorAll('details').forEach(details => details.open = true)"
CENTRES = """marks => marks.map(mark => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return [Number(mark.href.baseVal.split("-")[1]), x + width / 2, y + height / 2];
})"""
# A term, and words that must stand in the first paragraph that uses it.
TERMS = {
    r"Algorithm 1": "model of a child",
    r"[Ee]pochs?": "one pass through the examples",
    r"Support": "evidence that a link is real",
    r"prior": "before it sees any data",
    r"ns": "necessary and sufficient",
    r"medians?": "the middle value",
    r"habituation": "Growing used to",
    r"stationary": "stayed where it was",
    r"stages?": "three stages",
    r"seed": "random choices",
    r"bookkeeping": "which no model uses",
    r"lockstep|dialect|generative|log odds|contingency|nan|None|True|False": "never shown",
}
RUNS = {
    "collision": ("collision", {"trials": 6}),
    "one cue": ("conditioning", {"trials": 3}),
    "two cues": ("conditioning", {"trials": 12, "design": "blocking", "first_phase": 4}),
    "sensors": ("sensors", {"trials": 3, "rate": 100, "explore": True}),
    "interview": ("interview", {"trials": 3}),
    "a user's": (Path(__file__).parents[2] / "examples/jump_task.py", {"trials": 3}),
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trials, "MOST_TRIALS", 30)  # so that some cannot be played
        return collectors.study(tmp_path_factory.mktemp("a study"), trials=45, seed=0)


@pytest.fixture
def visit(open_page, study):
    usual = study.recording.with_name("report.html")
    return lambda path=usual, **how: open_page(path, **how)


def check_as_a_newcomer(page):
    page.set_viewport_size({"width": 320, "height": 568})
    lead = page.locator(".lead").bounding_box()
    assert lead["y"] + lead["height"] < 568
    assert not re.search(r"[→_]|\d\.\d+;", page.inner_text(".lead"))
    for section in page.locator("section").all():
        assert section.locator("h2").inner_text().endswith("?")
        assert section.locator("h2 + .answer").count() == 1

    paragraphs = page.locator(":is(p, li, th, h2):visible").all_inner_texts()
    for term, explanation in TERMS.items():
        first = next((text for text in paragraphs if re.search(rf"\b({term})\b", text)), None)
        assert first is None or explanation in first, term
    check_for_clipping(page)


def check_for_clipping(page):
    page.evaluate(OPEN_ALL)
    for width in 320, 360, 820, 1280:
        page.set_viewport_size({"width": width, "height": 700})
        assert (width, page.evaluate(CLIPPED)) == (width, [])


def test_a_newcomer_can_read_the_floating_report(visit):
    check_as_a_newcomer(page := visit())
    assert "for their size" in page.inner_text(".lead")


@pytest.mark.parametrize("run", RUNS)
def test_a_newcomer_can_read_every_other_report(open_page, tmp_path, run):
    task, options = RUNS[run]
    collectors.study(tmp_path, task, seed=0, **options)
    check_as_a_newcomer(open_page(tmp_path / "report.html"))


def test_a_sweep_shows_that_the_learnt_boundary_follows_the_water(open_page, tmp_path):
    vary = {"water_density": [3, 1.5]}
    findings = collectors.sweep("floating", tmp_path, vary, trials=60, seconds=0.8, n_jobs=1)
    assert "follows the water's density" in findings.in_words()[0]
    (table,) = findings.sections[0].tables()
    assert [*table["Learnt boundary"]] == pytest.approx([1.5, 3], rel=0.1)  # as Archimedes says
    check_for_clipping(open_page(tmp_path / "report.html"))


def test_a_sweep_s_long_names_and_values_are_not_clipped(open_page, tmp_path):
    @dataclasses.dataclass
    class Reading(collectors.Task):
        wording_of_the_instructions_on_the_screen: str = ""
        pause_in_seconds: float = 1.0

        def columns(self):
            return {
                "time_to_the_first_answer": collectors.Column("sensed", "s", "", role="outcome")
            }

        async def trial(self, session, number):
            return {"time_to_the_first_answer": number * self.pause_in_seconds}

    wordings = [HOSTILE, "Please answer as quickly as you can", "long" * 20]
    vary = {"wording_of_the_instructions_on_the_screen": wordings, "pause_in_seconds": [1, 2000]}
    collectors.sweep(Reading, tmp_path, vary, trials=2, n_jobs=1)
    check_for_clipping(page := open_page(tmp_path / "report.html"))
    assert HOSTILE in page.inner_text("table")


def test_the_check_sees_clipped_text(visit):
    page = visit()
    page.locator(".lead").evaluate("lead => lead.style = 'overflow: hidden; white-space: pre'")
    assert page.evaluate(CLIPPED) == [page.text_content(".lead")]


def test_the_rule_stands_beside_the_tank_and_the_medians_are_given(visit, study):
    page = visit()
    above = page.locator("p:has(+ #player)").inner_text()
    assert "more than 0.25 units in 1.5 seconds" in above
    assert "stayed where it was" in above
    mass, area = (statistics.median(study.trials[name]) for name in ("mass", "area"))
    said = f"“Heavy” means a mass above {mass:.4g}, and “large” an area above {area:.4g}."
    assert said in page.inner_text("main")


def test_the_three_colours_are_never_added_up(study):
    first = study.wins.query("n_examples == 5 and epochs == 2").set_index("feature")["wins"]
    each = (first["red"] + first["green"] + first["blue"]) / 3000
    said = f"blue in about {each:.0%} of its tries each, where guessing gives 20%."
    assert said in study.in_words()[-1]


def test_the_story_follows_a_learner_through_the_same_objects(visit, study):
    learner, stages = analysis.Learner(), []
    objects = study.trials[["mass", "area", "red", "green", "blue"]]
    for row in range(len(objects)):
        learner.partial_fit(objects[row : row + 1], [study.trials.outcome[row]])
        stages.append(learner.cause_ and learner.stage_)
    turns = [n + 1 for n, stage in enumerate(stages) if not n or stage != stages[n - 1]]
    story = visit().locator("section", has_text="How did the explanation develop?")
    assert story.locator("a:visible").all_inner_texts() == [f"Object {n}" for n in turns]
    assert story.locator(".answer").inner_text().endswith(f"said that {learner.sentence_}.")
    assert "Learners at each stage" in story.locator("svg").text_content()


def test_a_notebook_and_a_terminal_show_the_answers_briefly(visit, study, tmp_path):
    assert study.in_words()[0] in " ".join(repr(study).split())
    assert len(repr(study)) < 2000
    assert max(len(repr(section)) for section in study.sections) < 400
    (cell := tmp_path / "cell.html").write_text(
        f"<meta charset=utf-8>{study._repr_html_()}{study.sections[1]._repr_html_()}", "utf-8"
    )
    page = visit(cell)
    assert page.inner_text("b >> nth=0") == study.in_words()[0]
    assert page.locator("svg:visible").count() == 2


def test_heavier_is_higher_and_larger_is_further_right(visit, study):
    marks = visit().locator("svg a").evaluate_all(CENTRES)
    _, across, down = zip(*sorted(marks), strict=True)
    drawn = study.trials.assign(across=across, down=down)
    assert drawn["area"].corr(drawn["across"]) == pytest.approx(1, abs=1e-4)
    assert drawn["mass"].corr(drawn["down"]) == pytest.approx(-1, abs=1e-4)


def test_hostile_names_stay_text(visit, study, tmp_path):
    header, rest = study.recording.read_text(encoding="utf-8").split("\n", 1)
    header = json.loads(header) | {"started": HOSTILE, "versions": {HOSTILE: "\ud800\u202e"}}
    header["settings"] |= {HOSTILE: 1}
    recording = tmp_path / "&amp; {{7+7}} 'a'.jsonl"
    rest = rest[: rest.index("\n", len(rest) // 6) + 1].replace('"sink"', json.dumps(HOSTILE))
    recording.write_text(f"{json.dumps(header)}\n{rest}", encoding="utf-8")
    collectors.report(recording, tmp_path / "report.html")

    page = visit(tmp_path / "report.html", viewport={"width": 320, "height": 640})
    assert page.title().endswith(recording.name)
    assert (page.locator("img").count(), page.locator("script").count()) == (1, 2)  # the player's
    for place in "dl", "#columns", "#section-3":
        assert HOSTILE in page.locator(place).text_content()
    assert page.inner_text("pre").strip() == "pagi study --out again --seed 0 --trials 45"
    page.evaluate(OPEN_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def described(row):
    colour = f"red {row.red}, green {row.green}, blue {row.blue}"
    values = f"mass {row.mass:.4g}, area {row.area:.4g}, {colour}"
    return f"Trial {row.trial}: {values} → outcome {row.outcome}"


def choose(page, number):
    page.get_by_label("Trial", exact=True).fill(str(number))
    page.keyboard.press("Enter")


def test_where_marks_overlap_the_tooltip_and_the_click_agree(visit, study):
    page = visit(viewport={"width": 320, "height": 640})
    plot = page.locator("svg:has(a)")

    def marks():
        plot.scroll_into_view_if_needed()
        return {trial: (x, y) for trial, x, y in plot.locator("a").evaluate_all(CENTRES)}

    at = marks()
    pair = min(itertools.combinations(at, 2), key=lambda two: math.dist(*map(at.get, two)))
    assert math.dist(*map(at.get, pair)) < 5  # a mark's width
    for shift in -3, 0, 3:
        at = marks()
        page.evaluate("new Promise(requestAnimationFrame)")  # until the scroll is over
        pointer = [round(coordinate + shift) for coordinate in at[pair[0]]]
        nearest = min(at, key=lambda trial: math.dist(at[trial], pointer))
        page.mouse.move(*pointer)
        tooltip = page.get_by_role("tooltip").inner_text()
        page.mouse.click(*pointer)
        assert (
            tooltip == page.inner_text(".pagi-about") == described(study.trials.iloc[nearest - 1])
        )


def test_any_trial_is_reached_by_its_number(visit, study):
    page = visit(viewport={"width": 320, "height": 640})
    choose(page, 44)
    assert page.inner_text(".pagi-about") == described(study.trials.iloc[43])
    assert page.inner_text("#player code") == "pagi render recording.jsonl trial-44.html --trial 44"
    assert page.get_by_label("Play").is_disabled()
    assert page.evaluate(CLIPPED) == []
    for typed in 46, 0, "1.5", "x":
        choose(page, typed)
        assert page.inner_text(".pagi-about") == "Type a whole number from 1 to 45."
    choose(page, 17)
    assert page.inner_text(".pagi-about") == described(study.trials.iloc[16])
    assert not page.locator(".pagi-absent").is_visible()
    page.evaluate("location.hash = '#trial-5'")
    page.get_by_text(described(study.trials.iloc[4])).wait_for()


def test_scrolling_never_undoes_a_scrub(visit):
    page = visit(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    (slider := page.get_by_label("Time")).fill("10")
    page.emulate_media(reduced_motion="no-preference")
    scrubbed = page.inner_text(".pagi-clock")
    for top in 0, 99_999:
        page.evaluate(f"scrollTo(0, {top}); new Promise(requestAnimationFrame)")
    slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
    box, before = slider.bounding_box(), page.evaluate("scrollY")
    touch = page.context.new_cdp_session(page)
    for kind, up in ("Start", 0), ("Move", 30), ("Move", 60), ("Move", 90), ("End", None):
        finger = {"x": box["x"] + 0.9 * box["width"], "y": box["y"] + 18 - (up or 0)}
        event = {"type": f"touch{kind}", "touchPoints": [] if up is None else [finger]}
        touch.send("Input.dispatchTouchEvent", event)
    page.wait_for_function("before => scrollY > before", arg=before)
    assert page.inner_text(".pagi-clock") == scrubbed


@pytest.mark.parametrize("forced_colors", ["none", "active"])
def test_charts_show_in_dark_and_high_contrast_modes(visit, forced_colors):
    page = visit(color_scheme="dark", forced_colors=forced_colors)

    def picture(selector, **how):
        return Image.open(io.BytesIO(page.locator(selector).first.screenshot(**how))).convert("L")

    assert ImageStat.Stat(picture(".lead")).median[0] < 60  # the page itself is dark
    without_text = ".bar span { visibility: hidden }"
    for chart in ".figures text", ".figures a", ".plots svg", ".plots svg + svg", ".bar", "canvas":
        darkest, lightest = picture(chart, style=without_text).getextrema()
        assert lightest - darkest > 80, chart


def test_a_mark_in_a_plot_plays_its_trial(visit, study):
    page, row = visit(), study.trials.iloc[7]
    page.locator('svg a[*|href="#trial-8"]').first.dispatch_event("click")
    assert page.inner_text(".pagi-about") == described(row)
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
