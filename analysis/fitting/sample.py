"""One group's ratings as condition means, and resamples of them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.arrays import Values
from analysis.fitting.transform import standardised

Codes = NDArray[np.intp]  # labels, numbered from 0 without a gap

MAX_FOLDS = 200

_PARTICIPANT_DRAWS = 500  # enough, as the participants add the smaller part of the variance
_NUMBERS_AT_ONCE = 2**15  # so that a block stays in the cache
_FEWEST_ROWS_AT_ONCE = 16  # with fewer, a matrix product is slow


class Sample:
    """Ratings, each with its condition and its participant.

    `tables` gives each condition's table of counts. Conditions that share a table, as in an
    experiment and its replication, are drawn together and held out together.
    """

    def __init__(
        self, ratings: Values, conditions: Codes, participants: Codes, tables: Codes
    ) -> None:
        self.tables, self.table_count = tables, int(tables.max()) + 1
        self.participant_count = int(participants.max()) + 1

        # A participant who rates a condition several times counts once in its mean.
        keys = conditions * self.participant_count + participants
        pairs, pair = np.unique(keys, return_inverse=True)
        ratings = np.bincount(pair, ratings) / np.bincount(pair)
        conditions, participants = np.divmod(pairs, self.participant_count)
        raters = np.bincount(conditions)
        self.means: Values = np.bincount(conditions, ratings) / raters

        # Squared and added up, a condition's row gives the sampling variance of its mean.
        scale = np.sqrt(raters * np.maximum(raters - 1, 1))
        deviations = (ratings - self.means[conditions]) / scale[conditions]
        self.deviations = csr_array((deviations, (conditions, participants)))
        # If each participant rates only one condition, drawing the tables draws them too.
        self.shares_participants = len(pairs) > self.participant_count and bool(raters.max() > 1)

    def folds(self, width: int) -> Iterator[NDArray[np.bool_]]:
        """Yield the folds, a block at a time. Each is a row that marks the conditions set aside."""
        folds = np.arange(min(self.table_count, MAX_FOLDS))
        for rows in _blocks(len(folds), max(width, len(self.means))):
            yield self.tables % MAX_FOLDS == folds[rows, None]


class Resamples:
    """Draws of a sample's tables and of its participants, made once for all models.

    Each draw is a row, and the rows come in blocks to save memory. A method's `width` is how many
    numbers the caller will compute from each row, which sets the size of a block.
    """

    def __init__(self, sample: Sample, count: int, seed: int) -> None:
        self.sample = sample
        rng, size = np.random.default_rng(seed), len(sample.means)
        draws = _times_drawn(rng, count, sample.table_count)
        self._tables = np.vstack([block.astype(np.uint8) for block in draws])

        # Noise that only shifts or stretches all the means changes no r, so it is not counted.
        harmless = np.array([np.full(size, size**-0.5), standardised(sample.means)])
        noise = (sample.deviations.data**2).sum() - ((harmless @ sample.deviations) ** 2).sum()
        # The share of the means' variance that would remain with infinitely many participants.
        self.reliability = float(np.clip(1 - noise / (size * sample.means.var()), 1e-6, 1))

        if sample.shares_participants:
            draws = _times_drawn(rng, min(count, _PARTICIPANT_DRAWS), sample.participant_count)
            self._moves = np.vstack([(block - 1.0) @ sample.deviations.T for block in draws])
            self._moves -= self._moves @ harmless.T @ harmless
            self._flips = rng.choice(
                np.array([-1, 1], np.int8), (len(self._moves), sample.table_count)
            )

    def of_tables(self, width: int) -> Iterator[Values]:
        """Yield each draw of the tables as weights on the conditions, which add up to 1."""
        for rows in _blocks(len(self._tables), max(width, len(self.sample.means))):
            times = self._tables[rows].take(self.sample.tables, axis=1).astype(float)
            yield np.divide(times, times.sum(axis=1, keepdims=True), out=times)

    def of_participants(self, width: int, *, control: bool) -> Iterator[Values]:
        """Yield the means of the conditions under each draw of the participants.

        A mean moves towards the ratings of people who were drawn several times, and away from
        those of people who were not drawn. In this way no condition is ever left empty.

        With `control`, each mean moves just as far, but up or down at random. That measures the
        part of the noise which drawing the tables already shows.
        """
        for rows in _blocks(len(self._moves), max(width, len(self.sample.means))):
            flips = self._flips[rows].take(self.sample.tables, axis=1) if control else 1
            yield self.sample.means + self._moves[rows] * flips


def _times_drawn(rng: np.random.Generator, count: int, size: int) -> Iterator[Codes]:
    """Draw `size` things with replacement, `count` times. A row says how often each was drawn."""
    for rows in _blocks(count, size):
        height = rows.stop - rows.start
        draws = rng.integers(size, size=(height, size)) + size * np.arange(height)[:, None]
        yield np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)


def _blocks(count: int, width: int) -> Iterator[slice]:
    step = max(_NUMBERS_AT_ONCE // width, _FEWEST_ROWS_AT_ONCE)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))
