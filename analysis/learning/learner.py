"""The learner as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.arrays import Values
from analysis.causal import PERSON_PRIOR
from analysis.explanations.causes import STAGES
from analysis.learning.encoding import Encoding
from analysis.learning.inputs import Table, as_frame, as_input_error, outcomes_of
from analysis.learning.memory import Memory
from analysis.learning.reasons import NO_GUESS, Guess
from analysis.notebook import html_table


class Learner(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that learns one example at a time, and can say what it believes.

    It weighs the same yes/no causes as `explain`, each by its causal support, and predicts by
    their weighted vote. Simple causes start with more weight, so it tends to believe in one
    property first, and in a relation only when the examples call for it.

    Wherever a method takes `X`, that is a data frame or an array with a row for each object. It
    has the same columns at every call, up to 50. They may hold numbers, text, yes and no, and gaps.

    Args:
        stage_cost: How much more support each stage needs than the one before, from 0 to 100.
            With 1, each stage is e (about 2.7) times less likely at the start.
        prior: The prior of causal support, as for `causal_support`. "ns" models a person.
            A change to either setting takes effect at the next `fit`.

    Examples:
        >>> things = pd.DataFrame({"material": ["iron", "wood", "iron", "wood"]})
        >>> learner = Learner().fit(things, ["sink", "float", "sink", "float"])
        >>> learner.stage_, learner.sentence_
        ('one property', 'iron things sink')
        >>> learner.reason(things)[1].why
        'Wood things float, and this is one of them.'
    """

    def __init__(self, stage_cost: float = 1.0, prior: str = PERSON_PRIOR) -> None:
        self.stage_cost = stage_cost
        self.prior = prior

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Forget everything, and learn from these examples.

        Args:
            X: The objects.
            y: The outcome of each. If it is a pandas Series, sentences use its name.

        Returns:
            The learner itself.

        Raises:
            InputError: A setting, a cell or an outcome cannot be used.
        """
        self.__dict__.pop("_memory", None)
        return self.partial_fit(X, y)

    def partial_fit(self, X: Table, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn from one or more further examples. This also works for the very first.

        Args:
            X: The objects.
            y: The outcome of each. An outcome that has not been seen before is welcome.
            classes: Outcomes that `predict_proba` should have a column for before they occur.

        Returns:
            The learner itself.

        Raises:
            InputError: A setting, a cell or an outcome cannot be used. Nothing is learnt then.
        """
        memory, objects, encoding = self._read(X)
        results = outcomes_of(y, len(objects))
        is_first = not memory.results
        possible = [] if classes is None else outcomes_of(classes, np.size(classes))
        memory.learn(objects, encoding, results, possible)
        if is_first and isinstance(y, pd.Series) and y.name is not None:
            memory.target = str(y.name)
        self._memory = memory
        return self

    def look(self, X: Table) -> Self:
        """See objects without their outcomes.

        The learner cuts each number between the values that it has seen, so this gives it finer
        cuts to consider. Seeing the same object again changes nothing.

        Args:
            X: The objects.

        Returns:
            The learner itself.

        Raises:
            InputError: A setting or a cell cannot be used.
        """
        self._look(X)
        return self

    def choose(self, X: Table) -> int:
        """Pick the object that it would most like to see tried: the one that it is least sure of.

        It first looks at all the objects, as `look` does. Among equals, it picks the first.

        Args:
            X: The objects on offer.

        Returns:
            The position of the chosen row, counting from 0.

        Raises:
            InputError: A setting or a cell cannot be used.
        """
        objects = self._look(X)
        if not self._memory.results:
            return 0
        return int(self._memory.belief().chances(objects).max(axis=1).round(9).argmin())

    def predict(self, X: Table) -> NDArray[Any]:
        """Predict the outcome of each object.

        Args:
            X: The objects. A label that the learner has never seen is treated as a gap.

        Returns:
            The most likely outcome of each.

        Raises:
            InputError: A cell cannot be used.
            sklearn.exceptions.NotFittedError: It has had no example yet.
        """
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Table) -> Values:
        """Give the chance of each outcome for each object.

        Args:
            X: The objects.

        Returns:
            An array with a row for each object, and a column for each of `classes_`.

        Raises:
            InputError: A cell cannot be used.
            sklearn.exceptions.NotFittedError: It has had no example yet.
        """
        check_is_fitted(self)
        memory, objects, _ = self._read(X)
        if len(memory.outcomes) == 1:
            return np.ones((len(objects), 1))
        return memory.belief().chances(objects)

    def reason(self, X: Table) -> list[Guess]:
        """Predict the outcome of each object, and say why. This works before any example too.

        Args:
            X: The objects.

        Returns:
            A `Guess` for each object, with its `outcome`, `confidence` and `why`.

        Raises:
            InputError: A cell cannot be used.
        """
        if not hasattr(self, "_memory"):
            return [NO_GUESS] * len(as_frame(X))
        memory, objects, _ = self._read(X)
        return memory.guesses(objects)

    @property
    def classes_(self) -> NDArray[Any]:
        """The outcomes that it knows of, sorted."""
        outcomes = self._learnt().outcomes
        is_mixed = isinstance(outcomes[0], str) != isinstance(outcomes[-1], str)
        return np.array(outcomes, dtype=object if is_mixed else None)

    @property
    def belief_(self) -> dict[str, float]:
        """The share of its belief that each stage has. The three shares add up to 1."""
        return dict(zip(STAGES, self._learnt().belief().stages.tolist(), strict=True))

    @property
    def stage_(self) -> str:
        """The stage with most of its belief: "one property", "two properties" or "relation"."""
        return self._learnt().belief().stage

    @property
    def sentence_(self) -> str:
        """Its best explanation at that stage, such as "heavy things sink"."""
        return self._learnt().reasons().held()[0]

    @property
    def cause_(self) -> str | None:
        """The cause in `sentence_` as a formula, such as "mass > 1.2", or None if it names none."""
        return self._learnt().reasons().held()[1]

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        settings: str = super().__repr__(N_CHAR_MAX)
        return f"<{settings} {self._summary()}>" if self.__sklearn_is_fitted__() else settings

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Show a notebook what it believes, in place of scikit-learn's diagram of settings."""
        html = self._repr_html_()
        return {"text/plain": repr(self)} | ({"text/html": html} if html else {})

    def _repr_html_(self) -> str | None:
        if not self.__sklearn_is_fitted__():
            return None
        shares = [(stage, f"{share:.0%}") for stage, share in self.belief_.items()]
        return html_table(f"Learner {self._summary()}", ("Stage", "Share of its belief"), shares)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_memory") and bool(self._memory.results)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _summary(self) -> str:
        count = len(self._memory.results)
        return f"after {count:,} example{'s' * (count > 1)}: {self.sentence_} ({self.stage_})"

    def _learnt(self) -> Memory:
        check_is_fitted(self)
        return self._memory

    def _look(self, X: Table) -> Values:
        memory, objects, encoding = self._read(X)
        memory.look(objects, encoding)
        self._memory = memory
        return objects

    def _read(self, X: Table) -> tuple[Memory, Values, Encoding]:
        """The memory, which is new at the first call, and what its encoding makes of `X`."""
        table, memory = as_frame(X), getattr(self, "_memory", None)
        if memory is None or tuple(table.columns) != memory.encoding.names:
            given = table if isinstance(X, pd.DataFrame) else table.to_numpy()
            with as_input_error():
                validate_data(self, given, reset=memory is None, skip_check_array=True)
        if memory is None:
            names = [name if isinstance(name, str) else f"x{name}" for name in table.columns]
            memory = Memory(Encoding(tuple(names)), self.stage_cost, self.prior)
        objects, encoding = memory.encoding.read(table)
        return memory, objects, encoding
