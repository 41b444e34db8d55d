"""Tell the player the values of each trial."""

import pandas as pd

from collectors.playback.player import Player
from collectors.reports.findings import Findings
from collectors.reports.repeat import shell_word
from collectors.reports.words import value_in_words

MOST_DESCRIBED = 20_000  # trials, which take about 1.5 MB
_MOST_COLUMNS = 12  # on either side of the arrow


def describe_trials(player: Player, findings: Findings) -> None:
    """Give the player its texts, and take away any choice that the table of trials lacks."""
    trials = findings.trials
    numbers = set(trials["trial"]) if trials["trial"].dtype.kind in "iu" else set()
    player.choices = [choice for choice in sorted(player.choices) if choice.trial in numbers]
    if not player.choices:
        return
    # A label that the task chose, such as the kind of event, says most about a trial.
    bookkeeping = findings.columns("bookkeeping")
    labels = [c for c in bookkeeping if (c["kind"], c["type"]) == ("chosen", "text")]
    described = trials.head(MOST_DESCRIBED)
    before, after = (
        _phrases(described, [column["name"] for column in columns[:_MOST_COLUMNS]])
        for columns in (labels + findings.columns("feature"), findings.columns("outcome"))
    )
    for number, *sides in zip(described["trial"].tolist(), before, after, strict=True):
        player.texts[number] = " → ".join(filter(None, sides))
    player.numbers = range(min(numbers), max(numbers) + 1)
    player.options["recording"] = shell_word(findings.recording.name) or "RECORDING"


def _phrases(trials: pd.DataFrame, names: list[str]) -> list[str]:
    columns = [[f"{name} {value_in_words(v)}" for v in trials[name].tolist()] for name in names]
    return [", ".join(row) for row in zip(*columns, strict=True)] or [""] * len(trials)
