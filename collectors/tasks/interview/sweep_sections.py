"""What a sweep's report says about the learner: how soon did it come to a relation?"""

import math
from collections.abc import Iterator

import pandas as pd

from collectors import Section, SweepFindings
from collectors.reports import WHAT_STAGES_ARE, counted, value_in_words

_MOST_VALUES_IN_WORDS = 4
_RUNS, _REACHED, _SINCE = "Runs", "Ended with a relation", "From object"


def sweep_sections(sweep: SweepFindings) -> Iterator[Section]:
    for name, values in sweep.varied.items():
        if len(values) > 1:
            yield _section(sweep, name)


def _section(sweep: SweepFindings, name: str) -> Section:
    rows = [{name: value, **_progress(trials)} for value, trials in sweep.by(name)]
    told = rows if len(rows) <= _MOST_VALUES_IN_WORDS else [rows[0], rows[-1]]
    said = (
        f"With {name} set to {value_in_words(row[name])}, the learner ended with a relation in "
        f"{row[_REACHED]:,} of {counted(int(row[_RUNS]), 'run')}"
        + (f", typically from object {row[_SINCE]:.0f} on." if row[_REACHED] else ".")
        for row in told
    )
    return Section(
        f"How soon did the learner find a relation, for each value of {name}?",
        WHAT_STAGES_ARE,
        f"“{_SINCE}” is the object from which the learner stayed at the last stage. It is the "
        "median of the runs that ended there. One run can be lucky, so compare several seeds. A "
        "learner that picks its objects looks for hard cases, and so gets fewer predictions right.",
        pd.DataFrame(rows),
        finding=" ".join(said),
    )


def _progress(trials: pd.DataFrame) -> dict[str, float]:
    runs = trials["recording"]
    last_simple = trials["trial"].where(trials["stage"] != "relation", 0).groupby(runs).max()
    since = last_simple[last_simple < trials["trial"].groupby(runs).max()] + 1
    correct = trials["correct"].dropna()
    return {
        _RUNS: runs.nunique(),
        _REACHED: len(since),
        _SINCE: float(since.median()) if len(since) else math.nan,
        "Predictions right (%)": round(100 * correct.mean()) if len(correct) else math.nan,
    }
