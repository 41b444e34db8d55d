"""How a learner's explanation of floating develops as it watches a run's objects."""

from collections.abc import Iterator

import pandas as pd

import analysis
from collectors import Details, Entry, Findings, Section, Transcript
from collectors.reports import WHAT_STAGES_ARE, Part, counted, percent, sentence, value_in_words

_TITLE = "How did the explanation develop?"
_MOST_OBJECTS = 50  # with the default settings, nearly every learner has settled by then
_FEWEST_FOR_CURVES = 10  # objects, of which a fifth are kept for the test
_ORDERS = 20
_DID = {"float": "floated", "sink": "sank", "stationary": "stayed where it was"}
_NO_IDEA = "none"
_STAGES = {
    _NO_IDEA: "no property",
    "one property": "one property",
    "two properties": "two properties",
    "relation": "a relation between two properties",
}


def story(findings: Findings) -> Section:
    watched = findings.trials.head(_MOST_OBJECTS)
    features = [column["name"] for column in findings.columns("feature")]
    try:
        steps = analysis.learn(watched, "outcome", features)
        curves = _curves(findings, features)
    except analysis.InputError as error:
        return Section(_TITLE, sentence(str(error)), finding="These trials cannot tell.")
    objects = watched.iloc[steps["row"] - 1].reset_index(drop=True)
    steps = steps.join(objects[["trial", "mass", "area"]])
    # "All things sink" names no property, so it is a stage of its own here.
    steps["stage"] = steps["stage"].mask(steps["sentence"].str.startswith("all things"), _NO_IDEA)
    turns = steps[steps["stage"] != steps["stage"].shift()]
    return Section(
        _TITLE,
        WHAT_STAGES_ARE,
        f"Our model learner watched {counted(len(steps), 'object')} from the "
        "start of this run, one at a time. It predicted each outcome, saw what happened, and "
        "explained again. It knows nothing about density, and no children's data was fitted.",
        "These are the objects that moved it to a new stage.",
        Transcript(_entries(turns, with_stage=True)),
        Details("Every object that it watched", Transcript(_entries(steps, with_stage=False))),
        *(() if curves is None else _many_learners(curves)),
        finding=_in_words(steps, turns),
    )


def _curves(findings: Findings, features: list[str]) -> pd.DataFrame | None:
    if len(findings.trials) < _FEWEST_FOR_CURVES:
        return None
    seed = findings.provenance["seed"]
    return analysis.learning_curves(
        findings.trials, "outcome", features, orders=_ORDERS, examples=_MOST_OBJECTS, seed=seed
    )


def _in_words(steps: pd.DataFrame, turns: pd.DataFrame) -> str:
    """Its first idea that tells objects apart, and the stage that it ends in."""
    last, seen = steps.iloc[-1], counted(len(steps), "object")
    ideas = steps[steps["stage"] != _NO_IDEA]
    if ideas.empty:
        return f"It did not. After {seen}, a model learner still says that {last['sentence']}."
    first = ideas.iloc[0]
    began = f"After {counted(int(ideas.index[0]) + 1, 'object')}, a model learner said"
    if len(ideas) == 1:
        return f"{began} that {first['sentence']}. It has seen no more."
    ended = f"After {seen} it said that {last['sentence']}."
    if (settled := int(turns.index[-1])) > ideas.index[0]:
        ended = f"From object {settled + 1} on, it named {_STAGES[last['stage']]}. {ended}"
    return f"{began} that {first['sentence']}. {ended}"


def _entries(steps: pd.DataFrame, *, with_stage: bool) -> Iterator[Entry]:
    believed = None
    for step in steps.to_dict("records"):
        predicted = step["predicted"]
        guess = "no idea yet" if pd.isna(predicted) else f"predicted “{predicted}”"
        text = (
            f"It had a mass of {value_in_words(step['mass'])} and an area of "
            f"{value_in_words(step['area'])}, and it "
            f"{_DID.get(step['outcome'], 'did something else')}. The learner had {guess}."
        )
        remark = f"“{sentence(step['sentence'])}”" if step["sentence"] != believed else ""
        if with_stage:
            remark = f"The learner names {_STAGES[step['stage']]}: “{sentence(step['sentence'])}”"
        believed = step["sentence"]
        trial = step["trial"] if isinstance(step["trial"], int) else None
        yield Entry(f"Object {step['trial']}", text, trial, remark)


def _many_learners(curves: pd.DataFrame) -> Iterator[Part]:
    last = curves.iloc[-1]
    yield (
        f"One order of the objects may be lucky, so {_ORDERS} more learners each saw them in a "
        f"random order. After {counted(int(last['examples']), 'object')}, "
        f"{percent(last['relation'])} of them named a relation. Their predictions for objects "
        f"that they had not seen were then right {percent(last['learner'])} of the time."
    )
    figure = analysis.plot_stages(curves)
    figure.set_label("How often learners are right, and their stages, as they see more objects")
    yield figure
    yield (
        "The upper plot shows how often the learners were right about new objects, which are "
        "rows of the table of trials. “Paper's network” is the small neural network of Licato "
        "and colleagues, given all the properties at once. “Commonest outcome” always guesses "
        "what happened most often. The lower plot shows the share of learners at each stage."
    )
