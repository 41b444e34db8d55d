"""Thousands of small networks, trained side by side by backpropagation.

The last axis of every array runs over the networks, so one NumPy call takes the same step in all
of them. Inputs are (example, input, network), and targets are (example, output, network). The
arithmetic is in terms of a `Layer`'s signals, but the networks learn just what a textbook's would.
"""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy import minimum, multiply, square, subtract

from analysis.arrays import Floats, Integers, Values
from analysis.features.layers import Layer, OneInputLayer, aligned
from analysis.features.options import Options

# NumPy would convert a Python number again at every call.
_ONE, _TWO = np.array(1, np.float32), np.array(2, np.float32)


class Weights(NamedTuple):
    """A textbook's weights, each as (input, unit, network). The last input is the bias."""

    hidden: Floats
    output: Floats

    @classmethod
    def draw(
        cls, count: int, inputs: int, outputs: int, options: Options, rng: np.random.Generator
    ) -> Self:
        """The first weights of `count` networks, which have an output for each class."""

        def layer(inputs: int, units: int) -> Floats:
            weights = rng.random((inputs + 1, units, count), dtype=np.float32)
            weights -= 0.5
            weights *= 2 * float(options.weight_range)
            return weights

        return cls(layer(inputs, options.hidden_units), layer(options.hidden_units, outputs))


def targets_for(classes: Integers, outputs: int) -> Floats:
    """The signals to learn for classes by (example, network): 1 for its own output, or else -1."""
    is_own = classes[:, np.newaxis] == np.arange(outputs)[:, np.newaxis]
    return np.asarray(is_own * _TWO - _ONE)


class Networks:
    """Networks with one hidden layer, and logistic outputs.

    Args:
        start: Their first weights.
        options: The hidden units' function, and the learning rate.
    """

    def __init__(self, start: Weights, options: Options) -> None:
        # A logistic unit passes on 1 + signal, which is twice its activity.
        self._logistic = options.activation == "logistic"
        gain, scale = (0.5, 2) if self._logistic else (1, 1)
        self.output = Layer(start.output, 0.5, scale)
        # Passing back adds the outputs' terms into the first of them, which becomes the hidden
        # units' steps. It then reuses another, since that is already in the cache.
        blame, *self._shares = self.output.terms
        self._spare = self._shares[-1] if self._shares else aligned(blame.shape)
        has_one_input = len(start.hidden) == 2  # and a bias
        self.hidden = (OneInputLayer if has_one_input else Layer)(start.hidden, gain, steps=blame)
        # In terms of signals an output's error is halved and its slope quartered; its gain is 1/2.
        self._rate = np.array(options.learning_rate / 16, np.float32)

    def train(self, inputs: Floats, targets: Floats, epochs: int) -> None:
        """Go through the examples in order `epochs` times, and update after each."""
        examples = list(zip(inputs, targets, strict=True))
        with _unbuffered():
            for _ in range(epochs):
                for example, target in examples:
                    signals = self.activate(example)
                    steps = subtract(target, signals, self.output.steps)
                    steps *= subtract(_ONE, square(signals, signals), signals)  # tanh's slope
                    steps *= self._rate
                    self._pass_back()
                    self.hidden.adjust(example)
                    self.output.adjust(self.hidden.signals)

    def activate(self, example: Floats) -> Floats:
        """The outputs' signals for inputs of shape (input, network), until the next call."""
        passed_on = self.hidden.activate(example)
        if self._logistic:
            passed_on += _ONE
        return self.output.activate(passed_on)

    def error(self, inputs: Floats, targets: Floats, kind: str) -> Values:
        """Each network's mean error over the examples: "squared", or "misclassified"."""
        totals = np.zeros_like(self.output.signals)  # by (output, network)
        with _unbuffered():
            for example, target in zip(inputs, targets, strict=True):
                signals = self.activate(example)
                if kind == "squared":
                    signals -= target
                    totals += square(signals, signals)
                else:  # right only if the target's unit is more active than every other
                    own, others = minimum(signals, target), minimum(signals, -target)
                    totals[0] += own.max(axis=0) <= others.max(axis=0)
        scale = 4 if kind == "squared" else 1  # signals span twice the range of activities
        return np.asarray(totals.sum(axis=0, dtype=float) / (scale * len(inputs)))

    def _pass_back(self) -> None:
        """Turn the steps of the output units into those of the hidden units."""
        output, passed_on, blame = self.output, self.hidden.signals, self.hidden.steps
        # A logistic slope is passed_on * (2 - passed_on), and the terms hold its first factor.
        factors = output.terms if self._logistic else output.weights
        multiply(factors, output.steps_by_weight, output.terms)
        for share in self._shares:
            blame += share
        if self._logistic:
            blame *= subtract(_TWO, passed_on, self._spare)
        else:
            blame *= 4 * (1 - passed_on**2)  # the 4 undoes the output's gain, in weights and steps


@contextlib.contextmanager
def _unbuffered() -> Iterator[None]:
    """Stop NumPy from copying rows into a buffer, as it does with those shorter than its buffer."""
    before = np.setbufsize(512)
    try:
        yield
    finally:
        np.setbufsize(before)
