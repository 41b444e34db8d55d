"""The result of a fit, and how it is shown in a terminal or a notebook."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

import pandas as pd

from analysis.fitting.groups import GROUP
from analysis.notebook import html_table

_GROUPS_SHOWN = 5


class RatingFit(NamedTuple):
    """How well each model predicts the ratings. Printing it shows the main scores.

    A group is a set of ratings that are fitted together. They share a study, a query and a scale.

    Attributes:
        scores: A row for each group and model. `r` is the correlation with the mean ratings,
            `gamma` and `alpha` are the parameters, and `r_diff` is `r` minus that of the first
            model. Columns such as `r_low` and `r_high` give their 95% intervals. `r_held_out` is
            for tables that the fit had not seen, and `caution` says why a number is in doubt.
        points: A row for each condition and model. `rating` is the mean rating, `prediction` is
            the model's own value, and `fitted` is that value on the scale of the ratings.
    """

    scores: pd.DataFrame
    points: pd.DataFrame

    def __repr__(self) -> str:
        summaries, rest = self._first_summaries()
        return "\n\n".join([*(summary.as_text() for summary in summaries), *rest])

    def _repr_html_(self) -> str:
        summaries, rest = self._first_summaries()
        return "".join(summary.as_html() for summary in summaries) + _paragraphs(rest)

    def _first_summaries(self) -> tuple[list["Summary"], list[str]]:
        """The first few groups, and a line about the others if there are any."""
        groups = list(score_groups(self.scores))
        more = len(groups) - _GROUPS_SHOWN
        rest = [f"... and {more:,} more in .scores"] if more > 0 else []
        return [summarise(*group) for group in groups[:_GROUPS_SHOWN]], rest


class Summary(NamedTuple):
    """One group's main scores as text: the lines above a table, its columns, and those below."""

    above: list[str]
    columns: dict[str, list[str]]
    below: list[str]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns.values(), strict=True))

    def as_text(self) -> str:
        columns = [[name, *cells] for name, cells in self.columns.items()]
        padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
        table = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
        return "\n".join([*self.above, *table, *self.below])

    def as_html(self) -> str:
        table = html_table(". ".join(self.above), list(self.columns), self.rows)
        return table + _paragraphs(self.below)


def score_groups(scores: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield a heading that says what was fitted to what, and the scores, for each group."""
    for (study, query, scale), group in scores.groupby(GROUP, sort=False):
        measure = "support" if query == "structure" else "strength"
        ratings = f"{scale} {query} ratings of {group['n'].iloc[0]:,} conditions"
        yield f"{study}: the models' {measure} against {ratings}", group


def summarise(heading: str, scores: pd.DataFrame, *, with_alpha: bool = False) -> Summary:
    """Put one group's scores into words. α is shown if asked for, or if it has an interval."""
    first = scores.iloc[0]
    above, below = [heading], []
    if first["ratings"] > first["tables"]:
        has_people = scores["participants"].notna().all()
        people = f" by {first['participants']:,.0f} participants" if has_people else ""
        above.append(f"From {first['ratings']:,} ratings{people}, of {first['tables']:,} tables.")
    with_alpha = with_alpha or bool(scores["alpha_low"].notna().any())
    columns = {
        "model": list(scores["model"]),
        **({"alpha": _with_intervals(scores, "alpha", "5.1f")} if with_alpha else {}),
        "gamma": _with_intervals(scores, "gamma", "5.2f"),
        " r": _with_intervals(scores, "r", "z6.3f"),
        " r held out": _with_intervals(scores, "r_held_out", "z6.3f"),
        f" r minus that of {first['against']}": _with_intervals(scores, "r_diff", "z6.3f"),
    }
    if scores["r_low"].notna().any():
        below.append("In brackets: 95% intervals.")
    if left_out := first["left_out"]:
        below.append(f"Rows left out, lacking a rating or a defined baseline: {left_out:,}.")
    below += [f"Caution: {caution}." for caution in scores["caution"].dropna().unique()]
    return Summary(above, columns if scores["r"].notna().any() else {}, below)


def _with_intervals(scores: pd.DataFrame, name: str, spec: str) -> list[str]:
    cells = scores.reindex(columns=[name, f"{name}_low", f"{name}_high"])
    text = cells.map(f"{{:{spec}}}".format).mask(cells.isna(), "")
    return [f"{x} [{low.strip()}, {high.strip()}]" if low else x for x, low, high in text.values]


def _paragraphs(lines: list[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines)
