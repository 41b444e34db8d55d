"""Algorithm 1: one fresh network for each candidate, and a win for the one that errs least.

Iterations run in blocks. A block's random numbers depend only on the seed, the number of examples
and the block's own number, so the result is the same on any number of workers. A block's networks
are trained in batches, whose size changes only the speed.

This module needs no pandas, so a worker process starts quickly.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Integers, Values
from analysis.features.layers import aligned
from analysis.features.network import Networks, Weights, targets_for
from analysis.features.options import Options
from analysis.features.workers import generator, in_parallel
from analysis.progress import Progress

_NETWORKS_PER_BATCH = 5_000  # enough to hide the cost of a NumPy call, few enough for the cache
_NETWORKS_PER_BLOCK = 20_000
_TARGETS_PER_BLOCK = 10_000_000  # bounds the memory when there are many examples or classes


@dataclass(frozen=True)
class Algorithm:
    """Algorithm 1, set up for one table."""

    values: Floats  # (row, column), already scaled
    candidates: Integers  # (input of a network, candidate): which column feeds that input
    classes: Integers  # one for each row, numbered from 0
    options: Options
    epochs: Sequence[int]  # ascending: the networks are judged after each, and then train on
    seed: int
    errors: Sequence[str]  # the networks are trained once, and judged by each of these

    def run(
        self,
        sizes: Sequence[int],
        iterations: int,
        n_jobs: int | None = 1,
        progress: Progress | None = None,
    ) -> Integers:
        """Count the wins, by (error, number of examples, epochs, candidate)."""
        # The longest blocks go first, so that no worker is left with one at the end.
        blocks = [b for size in sorted({*sizes})[::-1] for b in self._blocks(size, iterations)]
        counted = np.array(in_parallel(self._wins, blocks, n_jobs, progress))
        of_block = np.array([size for size, _, _ in blocks])
        return np.stack([counted[of_block == size].sum(axis=0) for size in sizes]).transpose(
            2, 0, 1, 3
        )

    @functools.cached_property
    def _outputs(self) -> int:
        return int(self.classes.max()) + 1

    def _blocks(self, n_examples: int, iterations: int) -> Iterator[tuple[int, int, int]]:
        """Split the iterations into arguments for `_wins`."""
        targets = n_examples * self._outputs
        networks = min(_NETWORKS_PER_BLOCK, _TARGETS_PER_BLOCK // targets)
        size = max(1, networks // self.candidates.shape[1])
        for block, start in enumerate(range(0, iterations, size)):
            yield n_examples, block, min(size, iterations - start)

    def _wins(self, n_examples: int, block: int, iterations: int) -> Integers:
        """Count the wins in one block, by (epochs, error, candidate)."""
        rng = generator(self.seed, n_examples, block)
        if self.options.new_examples:
            rows = deal(len(self.classes), n_examples, iterations, rng)
        else:
            one_draw = deal(len(self.classes), n_examples, 1, generator(self.seed, n_examples))
            rows = one_draw.repeat(iterations, axis=1)

        width, count = self.candidates.shape
        start = Weights.draw(count * iterations, width, self._outputs, self.options, rng)
        # Networks are numbered by candidate, then by iteration.
        hidden, output = (layer.reshape(*layer.shape[:2], count, iterations) for layer in start)
        draw = rng.random if self.options.ties == "random" else np.zeros
        drawn = rows, hidden, output, draw((count, iterations))
        batches = min(max(round(count * iterations / _NETWORKS_PER_BATCH), 1), iterations)
        parts = (np.array_split(each, batches, axis=-1) for each in drawn)
        return np.asarray(sum(map(self._wins_in_batch, *parts)))

    def _wins_in_batch(
        self, rows: Integers, hidden: Floats, output: Floats, precedence: Values
    ) -> Integers:
        """Train networks from these weights on these rows, and count their wins.

        The last axis of each argument runs over the iterations. Precedence settles ties.
        """
        count = self.candidates.shape[1]
        inputs, targets = self._examples(rows)
        start = Weights(*(layer.reshape(*layer.shape[:2], -1) for layer in (hidden, output)))
        networks = Networks(start, self.options)
        wins = []
        for more_epochs in np.diff(self.epochs, prepend=0).tolist():
            networks.train(inputs, targets, more_epochs)
            for error in self.errors:
                errors = networks.error(inputs, targets, error).reshape(count, -1)
                best = errors == errors.min(axis=0)
                winners = np.where(best, precedence, -1).argmax(axis=0)
                wins.append(np.bincount(winners, minlength=count))
        return np.array(wins).reshape(len(self.epochs), len(self.errors), count)

    def _examples(self, rows: Integers) -> list[Floats]:
        """The inputs and the targets of the networks that learn from these rows."""
        width, count = self.candidates.shape
        both = aligned((len(rows), width + self._outputs, count, rows.shape[1]))
        dealt = self.values.take(rows, axis=0).swapaxes(1, 2)  # (example, column, iteration)
        both[:, :width] = dealt[:, self.candidates]
        both[:, width:] = targets_for(self.classes[rows], self._outputs)[:, :, np.newaxis]
        return np.split(both.reshape(*both.shape[:2], -1), [width], axis=1)


def deal(rows: int, n_examples: int, iterations: int, rng: np.random.Generator) -> Integers:
    """Give each iteration (a column) different rows, as hands are dealt from shuffled packs."""
    hands = min(rows // n_examples, iterations)
    packs = math.ceil(iterations / hands)
    dealt = [rng.choice(rows, (n_examples, hands), replace=False) for _ in range(packs)]
    return np.hstack(dealt)[:, :iterations]
