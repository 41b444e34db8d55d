"""The outcomes that a search explains: counting them fairly, and shuffling them.

A *hit* is a row that has both the cause and the effect. If the table has participants, a cause
could collect hits merely because its rows come from people who have the effect often. The hits
that this would bring are subtracted, and outcomes are shuffled only within each participant.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.arrays import Integers, Mask, Values
from analysis.explanations.causes import Family

_NEIGHBOURS = 6  # this many rows with neighbouring values in a column count as alike in it


@dataclass(frozen=True)
class Outcomes:
    """Each row's class (its outcome as a number from 0), and perhaps its participant."""

    classes: Integers
    n_classes: int
    participants: Integers | None = None

    @cached_property
    def totals(self) -> Integers:
        return np.bincount(self.classes, minlength=self.n_classes)

    def among(self, rows: Mask) -> "Outcomes":
        participants = None if self.participants is None else self.participants[rows]
        return Outcomes(self.classes[rows], self.n_classes, participants)

    def holding_fixed(self, rival: Mask) -> "Outcomes":
        """Discount a rival cause, by treating rows with it and without it as different people."""
        people = 0 if self.participants is None else self.participants
        return Outcomes(self.classes, self.n_classes, 2 * people + rival.astype(np.intp))

    def table(self, cause: Mask, effect: int) -> tuple[int, int, int, int]:
        """The counts e1_c1, e0_c1, e1_c0 and e0_c0, less the differences between participants."""
        size, total = int(cause.sum()), int(self.totals[effect])
        hits = int((self.classes[cause] == effect).sum())
        if self.participants is not None:
            hits = int(self._fair(hits, self._excess[effect, cause].sum(), size, total))
        return hits, size - hits, total - hits, len(cause) - size - total + hits

    def tally(self, family: Family, groups: Integers) -> tuple[Integers, Integers]:
        """Count the rows that have each cause, and its hits for each shuffle and each class.

        `groups` is the result of `grouped`. The hits have the axes (cause, shuffle, class).
        """
        hits = family.tally(groups, len(groups) * self.n_classes)
        hits = hits.reshape(len(hits), len(groups), self.n_classes)
        sizes = hits[:, 0].sum(axis=1)
        if self.participants is not None:
            each_class = np.indices(self._excess.shape)[0]
            excess = family.tally(each_class, self.n_classes, self._excess.ravel())
            hits = self._fair(hits, excess[:, None], sizes[:, None, None], self.totals)
        return sizes, hits

    def grouped(self, shuffles: Integers) -> Integers:
        """Renumber the classes so that no two shuffles share one. Each shuffle is a row."""
        return shuffles + self.n_classes * np.arange(len(shuffles))[:, np.newaxis]

    def shuffled(
        self, rngs: Sequence[np.random.Generator], alike_in: pd.Series | None = None
    ) -> Integers:
        """Shuffle the classes once for each generator.

        Rows swap only within a participant. If `alike_in` is given, they must also have about
        the same value in that column.
        """
        if alike_in is None and self.participants is None:
            return np.array([rng.permutation(self.classes) for rng in rngs])
        strata = self._strata(alike_in)
        keys = strata + np.array([rng.random(len(strata)) for rng in rngs])  # to sort by
        shuffled = np.empty(keys.shape, dtype=np.intp)
        shuffled[:, strata.argsort(kind="stable")] = self.classes[keys.argsort()]
        return shuffled

    def shares(self) -> Values:
        """How often each row's participant has each class. The axes are (class, row)."""
        has_class = pd.DataFrame(np.eye(self.n_classes)[self.classes])
        return has_class.groupby(self.participants).transform("mean").to_numpy().T

    @cached_property
    def _excess(self) -> Values:
        """How far each of `shares` lies above that class's share of the whole table."""
        return self.shares() - (self.totals / len(self.classes))[:, np.newaxis]

    def _fair(
        self, hits: Integers | int, excess: Values, size: Integers | int, total: Integers | int
    ) -> Integers:
        """Subtract the hits that are due to participants, but keep the counts possible."""
        least, most = np.maximum(0, size + total - len(self.classes)), np.minimum(size, total)
        fair: Integers = np.clip(hits - np.rint(np.round(excess, 6)).astype(np.intp), least, most)
        return fair

    def _strata(self, column: pd.Series | None) -> Integers:
        """Number the groups in which rows may swap. One person's equal values share a group."""
        people = np.zeros_like(self.classes) if self.participants is None else self.participants
        if column is None:
            return people
        if isinstance(column.dtype, pd.CategoricalDtype):
            runs = column.cat.codes.to_numpy(np.intp)
        else:
            runs = ((column.groupby(people).rank() - 1) // _NEIGHBOURS).to_numpy(np.intp)
        return np.unique(people * (runs.max() + 1) + runs, return_inverse=True)[1]
