"""Algorithm 1 against JAX and scikit-learn, and the time that explaining takes."""

import functools
import warnings
from collections.abc import Iterator
from typing import Any
from unittest import mock

import jax
import numpy as np
import pandas as pd
from sklearn.neural_network import MLPClassifier

from analysis.explanations import explain
from analysis.features import algorithm, feature_wins
from analysis.features.network import Networks
from analysis.papers.licato import PAPER_EPOCHS, PAPER_EXAMPLES, PROPERTIES, replicate_floating
from benchmarks.harness import Result, best_time, duration, peak_megabytes
from tests.analysis.features.tank import floating_trials


def _signals(parameters: Any, x: Any) -> tuple[Any, Any]:
    """Our own arithmetic, with tanh and folded constants, which is quicker in JAX too.

    Written-out sums let XLA fuse the step, which beats both einsum and autodiff.
    """
    w1, b1, w2, b2 = parameters
    hidden = jax.numpy.tanh(w1[:, 0] * x + b1)
    return hidden, jax.numpy.tanh(sum(w2[:, i] * (1 + hidden[i]) for i in range(5)) + b2)


@jax.jit
def _train(parameters: Any, inputs: Any, targets: Any, epochs: int) -> Any:
    def step(parameters: Any, example: Any) -> Any:
        w1, b1, w2, b2 = parameters
        x, target = example
        hidden, output = _signals(parameters, x)
        d2 = (target - output) * (1 - output**2) * (0.5 / 16)
        d2, hidden = jax.lax.optimization_barrier((d2, hidden))  # or XLA works them out again
        d1 = sum(w2[j] * d2[j] for j in range(3)) * (1 - hidden**2)
        w1, w2 = w1 + (x * d1)[:, None], w2 + (1 + hidden) * (d2[:, None] / 4)
        return (w1, b1 + d1, w2, b2 + d2), None

    def epoch(_: int, parameters: Any) -> Any:
        return jax.lax.scan(step, parameters, (inputs, targets))[0]

    return jax.lax.fori_loop(0, epochs, epoch, parameters)


class JaxNetworks(Networks):
    """Only training moves to JAX, so both sides draw the same examples and weights."""

    def train(self, inputs: Any, targets: Any, epochs: int) -> None:
        arrays = self.hidden.weights, self.hidden.biases, self.output.weights, self.output.biases
        for array, trained in zip(arrays, _train(arrays, inputs, targets, epochs), strict=True):
            array[...] = trained


def _against_jax(trials: pd.DataFrame, iterations: int) -> Iterator[Result]:
    grid = functools.partial(feature_wins, trials, iterations=iterations)
    theirs = []
    # JAX gets the size of batch that suits it best. It uses every core, so run on an idle machine.
    for block in {2500, min(10_000, 5 * iterations), 5 * iterations}:
        with mock.patch.multiple(algorithm, Networks=JaxNetworks, _NETWORKS_PER_BLOCK=block):
            theirs.append(best_time(grid, repeat=3 if iterations > 1000 else 6))  # one compiles
    for cores, n_jobs in (("one core", 1), ("every core", -1)):
        ours = best_time(functools.partial(grid, n_jobs=n_jobs), repeat=6)  # one starts the workers
        ratio, peer = min(theirs) / ours, f"JAX on every core: {duration(min(theirs))}"
        what = f"Algorithm 1 on {cores}, the paper's grid at {iterations:,} iterations"
        yield Result(what, duration(ours), peer, ratio, "2×", ratio >= 2)


def _against_scikit_learn(trials: pd.DataFrame) -> Result:
    X = trials[list(PROPERTIES)].to_numpy()
    X, y = (X - X.min(axis=0)) / np.ptp(X, axis=0), trials["outcome"].to_numpy(str)
    online = {"solver": "sgd", "batch_size": 1, "momentum": 0, "alpha": 0, "shuffle": False}

    def one_iteration() -> None:
        for n in PAPER_EXAMPLES:
            for epochs in PAPER_EPOCHS:
                for column in np.hsplit(X[:n], len(PROPERTIES)):
                    network = MLPClassifier(
                        (5,), "logistic", max_iter=epochs, n_iter_no_change=epochs, **online
                    )
                    network.set_params(learning_rate_init=0.5).fit(column, y[:n])
                    network.predict_proba(column)

    with warnings.catch_warnings(action="ignore"):  # that it did not converge
        theirs = 1000 * best_time(one_iteration, repeat=3)
    ours = best_time(lambda: feature_wins(trials))
    peer = f"MLPClassifier: {duration(theirs)} (one iteration, times 1,000)"
    ratio = theirs / ours
    return Result(
        "Algorithm 1, the paper's grid", duration(ours), peer, ratio, "1,000×", ratio >= 1000
    )


def _memory() -> Result:
    peak = peak_megabytes(
        "from analysis.features import feature_wins\n"
        "from tests.analysis.features.tank import floating_trials\n"
        "feature_wins(floating_trials(), n_examples=20, epochs=2, iterations=1_000_000)"
    )
    what = "Algorithm 1, peak memory at a million iterations (n=20, e=2)"
    return Result(what, f"{peak:.0f} MB", target="under 500 MB", met=peak < 500)


def run() -> Iterator[Result]:
    trials = floating_trials()
    with mock.patch.object(algorithm, "Networks", JaxNetworks):
        theirs = feature_wins(trials)["wins"]
    assert np.allclose(theirs, feature_wins(trials)["wins"], atol=5), "not the same algorithm"
    yield from _against_jax(trials, 1000)
    yield from _against_jax(trials, 10_000)
    yield _against_scikit_learn(trials)
    yield _memory()
    for rows in (300, 10_000):
        seconds = best_time(functools.partial(explain, floating_trials(rows)), repeat=2)
        yield Result(f"explain, {rows:,} trials", duration(seconds))
    seconds = best_time(lambda: replicate_floating(trials, n_jobs=-1), repeat=2)
    yield Result("replicate_floating, 300 trials, on every core", duration(seconds))
