"""Read a user's table once, so that any number of learners can learn from it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import pandas as pd

from analysis.arrays import Integers, Values
from analysis.errors import InputError
from analysis.explanations.causes import check_size
from analysis.explanations.tables import read_examples
from analysis.learning.encoding import Encoding
from analysis.learning.memory import Memory, check_outcomes


class EncodedTable(NamedTuple):
    """The examples of a table, as `Encoding` turns them into floats."""

    objects: Values
    encoding: Encoding
    target: str
    results: list[Hashable]
    rows: pd.Index  # where each example stands in the table, counting from 0

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        target: str | None,
        features: Sequence[str] | None,
        count: str | bool | None,
    ) -> "EncodedTable":
        found = read_examples(table, target, features, count)
        values, classes, labels, _ = found.examples
        if not len(values.columns):
            raise InputError(
                "The table has no feature to learn from. Name one with --feature "
                "(in Python, features=[...])."
            )
        check_size(*values.shape)
        check_outcomes(len(labels), len(values.columns))
        objects, encoding = Encoding(tuple(values.columns)).read(values)
        return cls(
            objects, encoding, found.columns.target, [labels[at] for at in classes], found.rows
        )

    def in_order(self, order: Integers) -> "EncodedTable":
        results = [self.results[at] for at in order]
        return self._replace(objects=self.objects[order], results=results, rows=self.rows[order])

    def new_memory(self, stage_cost: float, prior: str) -> Memory:
        memory = Memory(self.encoding, stage_cost, prior)
        memory.target = self.target
        return memory

    def teach(self, memory: Memory, rows: Sequence[int]) -> None:
        memory.learn(self.objects[rows], self.encoding, [self.results[row] for row in rows])
