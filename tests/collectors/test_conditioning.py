import json
import random

import pandas as pd
import pytest

import collectors
import mocks
from collectors.tasks import Conditioning
from collectors.tasks.conditioning.two_cues import weigh_two_cues
from pagiclient import InputError

CUES = ["cue", "second_cue"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def planned(task, trials):
    plans = (task.plan(0, number) for number in range(1, trials + 1))
    rows = [(*(cue in shown for cue in CUES), food) for shown, food in plans]
    return pd.DataFrame(rows, columns=[*CUES, "reward"])


def kinds(trials):
    return {"A" * a + "B" * b for a, b in trials[CUES].to_numpy().tolist()}


@pytest.mark.parametrize(
    ("direction", "background", "expected"),
    [("generative", 0, lambda cue: cue), ("preventive", 1, lambda cue: ~cue)],
)
def test_a_certain_cue_decides_the_reward(path, dialect, direction, background, expected):
    settings = {"direction": direction, "strength": 1, "background": background}
    with mocks.simulator(dialect) as server:
        collectors.collect("conditioning", path, trials=10, seed=1, port=server.port, **settings)
    trials = collectors.load(path)
    assert 0 < trials.cue.sum() < 10
    assert [*trials.reward] == [*expected(trials.cue)]
    assert collectors.load(path, "events").amount.sum() == 10 * trials.reward.sum()


def test_by_default_the_cue_works_and_its_counts_go_into_support(pagi, path, tmp_path):
    pagi("collect", "conditioning", "--out", path, "--seed", 0)
    pagi("export", path, tmp_path / "counts.csv", "--table", "counts")
    (row,) = json.loads(
        pagi("support", tmp_path / "counts.csv", "--prior", "uniform", "--json").stdout
    )
    assert row["e1_c1"] + row["e0_c1"] + row["e1_c0"] + row["e0_c0"] == 100
    assert row["support"] > 3


@pytest.mark.parametrize(
    ("direction", "with_cue"), [("generative", 1 - 0.6 * 0.3), ("preventive", 0.4 * 0.3)]
)
def test_food_follows_the_noisy_logic_of_causal_power(direction, with_cue):
    task = Conditioning(direction, strength=0.7, background=0.4)
    assert [*planned(task, 8000).groupby("cue").reward.mean()] == pytest.approx(
        [0.4, with_cue], abs=0.025
    )


def test_lost_rewards_do_not_bias_the_counts(tmp_path, path):
    collectors.collect("conditioning", tmp_path / "clean.jsonl", trials=6, seed=3, background=1)
    with mocks.simulator() as server:
        send, lost = server.service.outlet.send, []

        async def losing_the_first_reward(lines):
            lost.extend([] if lost else [line for line in lines if line.startswith("RD")])
            await send([line for line in lines if not any(line is gone for gone in lost)])

        server.service.outlet.send = losing_the_first_reward
        collectors.collect("conditioning", path, trials=6, seed=3, background=1, port=server.port)
    trials = collectors.load(path)
    assert (trials.reward.all(), trials.reruns.sum()) == (True, 1)
    assert [*trials.cue] == [*collectors.load(tmp_path / "clean.jsonl").cue]


def test_the_default_design_draws_as_its_first_recordings_did():
    task = Conditioning()
    for number, row in enumerate(planned(task, 50).itertuples(), 1):
        rng = random.Random(f"0/{number}")
        cue, background, works = rng.random() < 0.5, rng.random() < 0.4, rng.random() < 0.7
        assert (row.cue, row.reward) == (cue, background or (cue and works))
    assert [*task.columns()] == ["cue", "reward", "endorphins"]


@pytest.mark.parametrize(
    ("design", "early", "late"),
    [
        ("blocking", {"", "A"}, {"", "AB"}),
        ("backward", {"", "AB"}, {"", "A"}),
        ("overshadowing", {"", "AB"}, {"", "AB"}),
        ("independent", {"", "A", "B", "AB"}, {"", "A", "B", "AB"}),
    ],
)
def test_each_design_has_its_kinds_of_trial(design, early, late):
    trials = planned(Conditioning(design=design), 100)
    assert (kinds(trials[:50]), kinds(trials[50:])) == (early, late)


@pytest.mark.parametrize(
    ("direction", "chances"),
    [("generative", [0.4, 0.7, 0.82, 0.91]), ("preventive", [0.4, 0.2, 0.12, 0.06])],
)
def test_two_cues_work_independently(direction, chances):
    task = Conditioning(direction, design="independent", second_strength=0.5)
    assert [*planned(task, 8000).groupby(CUES).reward.mean()] == pytest.approx(chances, abs=0.03)


def test_nothing_calls_the_blocked_cue_a_cause(pagi, tmp_path):
    settings = {"design": "blocking", "strength": 1, "background": 0, "first_phase": 20}
    findings = collectors.study(tmp_path, "conditioning", trials=40, seed=0, **settings)
    trials = findings.trials
    assert [*trials.phase] == [1] * 20 + [2] * 20
    assert [*trials.second_cue] == [*(trials.cue & (trials.phase == 2))]
    assert [*trials.reward] == [*trials.cue]

    headline, *_, comparisons = findings.in_words()
    assert headline == "Cue A brings food. This run does not show that cue B adds anything."
    assert "an effect of A when B is absent. No other comparison stands out" in comparisons
    assert [*findings.explanations.cause] == ["cue == True"]
    both, alone = trials.second_cue.sum(), (trials.cue & ~trials.second_cue).sum()
    assert [*findings.counts.iloc[1][["e1_c1", "e0_c1", "e1_c0", "e0_c0"]]] == [both, 0, alone, 0]

    trials.to_csv(tmp_path / "bare.csv", index=False)
    for name in "trials.csv", "bare.csv":
        a, b = json.loads(pagi("support", tmp_path / name, "--json").stdout)
        assert (a["cause"], a["support"] > 5, b["support"] < 1) == ("cue", True, True)


def test_the_report_gives_the_known_figures_of_a_blocking_table():
    trials = pd.DataFrame([(0, 0, 0), (1, 0, 1), (1, 1, 1)] * 8, columns=[*CUES, "reward"])
    section = weigh_two_cues(trials.astype(bool), Conditioning(design="blocking")).section
    results = section.tables()[0].set_index(["Prior", "Cue"])
    assert [*results.loc["uniform", "B, allowing for A"]] == [0.31, 0.55]
    assert [*results.loc["ns", "B, allowing for A"]] == [0.01, 0.03]
    assert results.loc["uniform", "B, ignoring A"].Support > 2
    assert "Allowing for cue A, the odds are about 1.4 to 1 in favour" in section.finding  # e^0.31


@pytest.mark.parametrize(
    ("settings", "trials", "words"),
    [
        ({"design": "independent", "second_strength": 0.9}, 200, "shows that each cue brings food"),
        ({"design": "blocking", "direction": "preventive"}, 60, "does not show that"),
        ({"design": "overshadowing"}, 10, "cannot tell cue B from cue A"),
        ({"design": "blocking"}, 30, "The first phase lasts 50 trials"),
    ],
)
def test_the_finding_says_what_the_trials_can_show(settings, trials, words):
    task = Conditioning(**settings)
    assert words in weigh_two_cues(planned(task, trials), task).answer


def test_two_cues_keep_the_contract():
    collectors.check_task("conditioning", design="blocking", first_phase=1)


def test_more_trials_lengthen_only_the_second_phase(path, tmp_path):
    settings = {"design": "blocking", "first_phase": 3, "seed": 1}
    collectors.collect("conditioning", path, trials=2, **settings)
    collectors.collect("conditioning", path, trials=7, resume=True)
    collectors.collect("conditioning", tmp_path / "whole.jsonl", trials=7, **settings)
    assert collectors.load(path).equals(collectors.load(tmp_path / "whole.jsonl"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"design": "forward"}, "one of single, blocking"),
        ({"second_strength": 0.5}, "needs a design with two cues"),
        ({"design": "blocking", "second_strength": 2}, "from 0 to 1"),
        ({"design": "blocking", "first_phase": 0}, "at least one"),
        ({"design": "independent", "first_phase": 9}, "only one phase"),
    ],
)
def test_settings_that_make_no_sense_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        Conditioning(**settings)
