"""Thousands of small networks, trained side by side by backpropagation.

The last axis of every array runs over the networks, so one NumPy call takes the same step in all
of them. Inputs are (example, input, network), and targets are (example, output, network).

The time goes into passes over these arrays, so the arithmetic is arranged to need few of them.
The logistic function is (1 + tanh(x/2)) / 2. We store each weight already multiplied by those
halves, so that a unit has only to take the tanh of its weighted sum. That tanh is called its
*signal* here, and runs from -1 to 1. The networks learn just what a textbook's would.
"""

import contextlib
from collections.abc import Iterator

import numpy as np
from numpy import add, multiply, square, subtract, tanh
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.features.options import Options

Floats = NDArray[np.float32]

_ONE = np.array(1, np.float32)  # NumPy would convert a Python number again at every call
_CACHE_LINE = 64  # bytes


class Layer:
    """Fully connected units, with room for their working, so that a step makes no new array.

    Args:
        start: The textbook's weights, as (input, unit, network). The last input is the bias.
        gain: What the textbook's weighted sum is multiplied by before its tanh is taken.
        input_scale: How many times as large as the textbook's the inputs will be.
    """

    def __init__(self, start: Floats, gain: float, input_scale: int) -> None:
        self._gain, self._input_scale = gain, input_scale
        self._weight_step = np.array(input_scale**-2, np.float32)
        self.weights = _aligned(start[:-1] * (gain / input_scale))
        self.biases = _aligned(start[-1] * gain)
        self.terms = _aligned(self.weights)  # each weight times its input
        self.terms_by_input = list(self.terms)
        self.terms_by_unit = list(self.terms.swapaxes(0, 1))
        self.signals = _aligned(self.biases)

    def parameters(self) -> Floats:
        """The textbook's weights and biases, laid out as `start` was."""
        stored = np.vstack([self.weights * self._input_scale, [self.biases]])
        return np.asarray(stored / self._gain)

    def activate(self, inputs: Floats) -> Floats:
        """Work out `terms` and `signals` from inputs of shape (input, 1, network)."""
        multiply(self.weights, inputs, self.terms)
        sums = self.biases
        for term in self.terms_by_input:
            sums = add(sums, term, self.signals)
        return tanh(sums, sums)

    def adjust(self, inputs: Floats, steps: Floats) -> None:
        """Move each bias by its unit's step, and each weight by that step times its input."""
        self.biases += steps
        if self._input_scale != 1:
            steps *= self._weight_step
        self.weights += multiply(inputs, steps, self.terms)


class Networks:
    """Fresh networks with one hidden layer and logistic outputs.

    Args:
        count: How many networks there are.
        inputs: How many inputs each has.
        outputs: How many outputs each has, which is one for each class.
        options: The hidden layer, the learning rate and the range of the first weights.
        rng: Draws the first weights.
    """

    def __init__(
        self, count: int, inputs: int, outputs: int, options: Options, rng: np.random.Generator
    ) -> None:
        def start(inputs: int, units: int) -> Floats:
            uniform = rng.random((inputs + 1, units, count), dtype=np.float32)
            return (2 * uniform - 1) * np.float32(options.weight_range)

        # A logistic unit passes on 1 + signal, which is twice its activity.
        self._logistic = options.activation == "logistic"
        gain, scale = (0.5, 2) if self._logistic else (1, 1)
        self.hidden = Layer(start(inputs, options.hidden_units), gain, 1)
        self.output = Layer(start(options.hidden_units, outputs), 0.5, scale)
        self._passed_on = _aligned(self.hidden.biases)
        self._output_inputs = self._passed_on[:, np.newaxis]
        self._steps = _aligned(self.output.biases)
        # In terms of signals an output's error is halved and its slope quartered; its gain is 1/2.
        self._rate = np.array(options.learning_rate / 16, np.float32)

    def train(self, inputs: Floats, targets: Floats, epochs: int) -> None:
        """Go through the examples in order `epochs` times, and update after each."""
        examples = list(zip(inputs[:, :, np.newaxis], 2 * targets - 1, strict=True))
        with _unbuffered():
            for _ in range(epochs):
                for example, wanted in examples:
                    signals = self._activate(example)
                    steps = subtract(wanted, signals, self._steps)
                    steps *= subtract(_ONE, square(signals, signals), signals)  # tanh's slope
                    steps *= self._rate
                    self.hidden.adjust(example, self._pass_back(steps))
                    self.output.adjust(self._output_inputs, steps)

    def outputs(self, example: Floats) -> Floats:
        """The activity of each output, from 0 to 1, for inputs of shape (input, network)."""
        activity: Floats = add(self._activate(example[:, np.newaxis]), _ONE)
        activity *= 0.5
        return activity

    def error(self, inputs: Floats, targets: Floats, kind: str) -> Values:
        """Each network's mean error over the examples: "squared", or "misclassified"."""
        total = np.zeros(inputs.shape[-1])
        with _unbuffered():
            for example, target in zip(inputs, targets, strict=True):
                output = self.outputs(example)
                if kind == "squared":
                    output -= target
                    total += square(output, output).sum(axis=0).astype(float)
                else:  # right only if the target's unit is more active than every other
                    right = output * target
                    output -= right
                    total += (right.max(axis=0) <= output.max(axis=0)).astype(float)
        return total / len(inputs)

    def _activate(self, example: Floats) -> Floats:
        add(self.hidden.activate(example), _ONE if self._logistic else 0, self._passed_on)
        return self.output.activate(self._output_inputs)

    def _pass_back(self, steps: Floats) -> Floats:
        """Turn the steps of the output units into those of the hidden units."""
        signals, output = self.hidden.signals, self.output
        if self._logistic:
            # The slope is (1 + signal) * (1 - signal), and the terms hold the first factor already.
            output.terms *= steps
            slopes: Floats = subtract(_ONE, signals, signals)
        else:
            multiply(output.weights, steps, output.terms)
            slopes = 4 * (1 - signals**2)  # the 4 undoes the output's gain, in weights and steps
        blame, *others = output.terms_by_unit
        for share in others:
            blame += share
        slopes *= blame
        return slopes


@contextlib.contextmanager
def _unbuffered() -> Iterator[None]:
    """Stop NumPy from copying rows into a buffer, as it does with those shorter than its buffer."""
    before = np.setbufsize(512)
    try:
        yield
    finally:
        np.setbufsize(before)


def _aligned(values: Floats) -> Floats:
    """A copy that starts on a cache line, where the processor's wide instructions are quickest."""
    room = np.empty(values.nbytes + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    copy = room[start : start + values.nbytes].view(np.float32).reshape(values.shape)
    copy[...] = values
    return copy
