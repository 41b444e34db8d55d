"""Thousands of small networks, trained side by side.

The last axis of every array runs over the networks, so one NumPy call takes the same step in all
of them. Inputs are (example, input, network), and targets (example, output, network).
"""

import numpy as np
from numpy.typing import NDArray

from analysis.features.options import Options

Floats = NDArray[np.float32]


class Layer:
    """Fully connected units. Working in place keeps the arrays in the processor's cache."""

    def __init__(self, parameters: Floats, activation: str) -> None:
        self.weights = parameters[:-1]  # (input, unit, network)
        self.biases = parameters[-1]
        self._logistic = activation == "logistic"

    def activate(self, inputs: Floats) -> Floats:
        if len(inputs) == 1:  # three times as quick as the sum
            net: Floats = self.weights[0] * inputs
        else:
            net = np.einsum("iun,in->un", self.weights, inputs)
        net += self.biases
        if self._logistic:  # as (1 + tanh(x/2)) / 2, which is quicker than exp and cannot overflow
            net *= 0.5
        np.tanh(net, out=net)
        if self._logistic:
            net *= 0.5
            net += 0.5
        return net

    def deltas(self, activity: Floats, errors: Floats) -> Floats:
        """Multiply `errors`, in place, by the slope of the activation."""
        errors *= 1 - activity
        errors *= activity if self._logistic else 1 + activity
        return errors

    def blame(self, deltas: Floats) -> Floats:
        """Pass errors back to the inputs."""
        errors: Floats = np.einsum("iun,un->in", self.weights, deltas)
        return errors

    def adjust(self, inputs: Floats, deltas: Floats) -> None:
        for weights, activity in zip(self.weights, inputs, strict=True):
            weights += activity * deltas
        self.biases += deltas


class Networks:
    """Fresh networks with one hidden layer, which learn by backpropagation."""

    def __init__(
        self, count: int, inputs: int, outputs: int, options: Options, rng: np.random.Generator
    ) -> None:
        def parameters(inputs: int, units: int) -> Floats:
            uniform = rng.random((inputs + 1, units, count), dtype=np.float32)
            return (2 * uniform - 1) * np.float32(options.weight_range)

        self.hidden = Layer(parameters(inputs, options.hidden_units), options.activation)
        self.output = Layer(parameters(options.hidden_units, outputs), "logistic")
        self._options = options

    def train(self, inputs: Floats, targets: Floats, epochs: int) -> None:
        """Go through the examples in order `epochs` times, updating after each."""
        for _ in range(epochs):
            for example, target in zip(inputs, targets, strict=True):
                hidden = self.hidden.activate(example)
                output = self.output.activate(hidden)
                output_deltas = self.output.deltas(output, target - output)
                output_deltas *= np.float32(self._options.learning_rate)
                hidden_deltas = self.hidden.deltas(hidden, self.output.blame(output_deltas))
                self.output.adjust(hidden, output_deltas)
                self.hidden.adjust(example, hidden_deltas)

    def error(self, inputs: Floats, targets: Floats, kind: str) -> NDArray[np.float64]:
        """Each network's mean error over the examples: "squared", or "misclassified"."""
        total = np.zeros(inputs.shape[-1])
        for example, target in zip(inputs, targets, strict=True):
            output = self.output.activate(self.hidden.activate(example))
            if kind == "squared":
                total += np.square(target - output).sum(axis=0)
            else:  # right only if the target's unit is more active than every other
                total += (output * target).max(axis=0) <= (output * (1 - target)).max(axis=0)
        return total / len(inputs)
