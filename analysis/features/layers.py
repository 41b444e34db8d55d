"""One layer of thousands of networks. The last axis of every array runs over the networks.

The time goes into passes over these arrays, so a layer makes few passes, in place, and keeps few
enough arrays for the processor's cache to hold them.

The logistic function is (1 + tanh(x/2)) / 2. A layer stores each weight already multiplied by
those halves, so that a unit has only to take the tanh of its weighted sum. That tanh is called
its *signal*, and runs from -1 to 1.
"""

import math

import numpy as np
from numpy import add, multiply, tanh

from analysis.arrays import Floats

_CACHE_LINE = 64  # bytes


class Layer:
    """Fully connected units, with room for their working, so that a step makes no new array.

    Args:
        start: The textbook's weights, as (input, unit, network). The last input is the bias.
        gain: What the textbook's weighted sum is multiplied by before its tanh is taken.
        input_scale: How many times as large as the textbook's the inputs will be.
        steps: An array to use for `steps`, if there is one to spare.

    Attributes:
        weights: By (unit, input, network).
        terms: Each weight times its input, from `activate` until `adjust`.
        signals: By (unit, network), as are `biases` and `steps`.
        steps: How far `adjust` is to move each unit. The caller fills it in.
    """

    def __init__(
        self, start: Floats, gain: float, input_scale: int = 1, steps: Floats | None = None
    ) -> None:
        self._gain, self._input_scale = gain, input_scale
        self._weight_step = np.array(input_scale**-2, np.float32)
        weights, biases = start[:-1].swapaxes(0, 1), start[-1]
        self.weights: Floats = multiply(weights, gain / input_scale, aligned(weights.shape))
        self.biases: Floats = multiply(biases, gain, aligned(biases.shape))
        self.terms, self.signals = aligned(weights.shape), aligned(biases.shape)
        self.steps = aligned(biases.shape) if steps is None else steps
        # A view takes as long to make as a short pass does, so these are made once.
        self.steps_by_weight = self.steps[:, np.newaxis]
        self._weights_of_first_input = self.weights[:, 0]

    def textbook_weights(self) -> Floats:
        """The weights and biases as they are now, laid out as `start` was."""
        stored = np.vstack([self.weights.swapaxes(0, 1) * self._input_scale, [self.biases]])
        return np.asarray(stored / self._gain)

    def activate(self, inputs: Floats) -> Floats:
        """Work out the signals from inputs of shape (input, network)."""
        sums = self._weighted_sums(inputs)
        sums += self.biases
        return tanh(sums, sums)

    def adjust(self, inputs: Floats) -> None:
        """Move each bias by its unit's step, and each weight by that step times its input."""
        self.biases += self.steps
        if self._input_scale != 1:
            self.steps *= self._weight_step
        self._move_weights(inputs)

    def _weighted_sums(self, inputs: Floats) -> Floats:
        multiply(self.weights, inputs, self.terms)
        add.reduce(self.terms, 1, out=self.signals, initial=None)  # None spares a pass of zeros
        return self.signals

    def _move_weights(self, inputs: Floats) -> None:
        self.weights += multiply(self.steps_by_weight, inputs, self.terms)


class OneInputLayer(Layer):
    """A layer that has nothing to add up, and so leaves `terms` unused."""

    def _weighted_sums(self, inputs: Floats) -> Floats:
        return multiply(self._weights_of_first_input, inputs, self.signals)

    def _move_weights(self, inputs: Floats) -> None:
        self._weights_of_first_input += multiply(self.steps, inputs, self.steps)


def aligned(shape: tuple[int, ...]) -> Floats:
    """An empty array that starts on a cache line, where wide instructions are quickest."""
    size = math.prod(shape) * np.float32().itemsize
    room = np.empty(size + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + size].view(np.float32).reshape(shape)
