"""Algorithm 1 with its training in JAX, which is the best alternative that we found."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any
from unittest import mock

import jax

from analysis.features import algorithm
from analysis.features.network import Networks


@jax.jit
def _train(parameters: Any, inputs: Any, targets: Any, epochs: int) -> Any:
    """Our own arithmetic, with tanh and folded constants, which is quicker in JAX too.

    Written-out sums let XLA fuse the step, which beats both einsum and autodiff.
    """

    def step(parameters: Any, example: Any) -> Any:
        w1, b1, w2, b2 = parameters
        x, target = example
        hidden = jax.numpy.tanh(w1[:, 0] * x + b1)
        output = jax.numpy.tanh(sum(w2[:, i] * (1 + hidden[i]) for i in range(5)) + b2)
        d2 = (target - output) * (1 - output**2) * (0.5 / 16)
        d2, hidden = jax.lax.optimization_barrier((d2, hidden))  # or XLA works them out again
        d1 = sum(w2[j] * d2[j] for j in range(3)) * (1 - hidden**2)
        w1, w2 = w1 + (x * d1)[:, None], w2 + (1 + hidden) * (d2[:, None] / 4)
        return (w1, b1 + d1, w2, b2 + d2), None

    def epoch(_: int, parameters: Any) -> Any:
        return jax.lax.scan(step, parameters, (inputs, targets))[0]

    return jax.lax.fori_loop(0, epochs, epoch, parameters)


class _JaxNetworks(Networks):
    """Only training moves to JAX, so both sides draw the same examples and weights."""

    def train(self, inputs: Any, targets: Any, epochs: int) -> None:
        arrays = self.hidden.weights, self.hidden.biases, self.output.weights, self.output.biases
        for array, trained in zip(arrays, _train(arrays, inputs, targets, epochs), strict=True):
            array[...] = trained


def _in_threads(work: Any, arguments: Any, n_jobs: int | None, _progress: Any) -> list[Any]:
    """JAX frees Python's lock for a whole training, so it needs no worker processes."""
    with ThreadPoolExecutor(os.cpu_count() if n_jobs == -1 else 1) as threads:
        return list(threads.map(work, *zip(*arguments, strict=True)))


def training_in_jax(batch: int = 5000) -> AbstractContextManager[Any]:
    """Within this block, `feature_wins` uses JAX."""
    return mock.patch.multiple(
        algorithm, Networks=_JaxNetworks, in_parallel=_in_threads, _NETWORKS_PER_BATCH=batch
    )
