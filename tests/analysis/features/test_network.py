"""The fast networks against a plain loop written from the paper's pseudocode."""

import math

import numpy as np
import pytest

from analysis.features import Options, algorithm, feature_wins, select_features
from analysis.features.algorithm import deal
from analysis.features.network import Networks, Weights, targets_for
from analysis.features.workers import generator
from tests.analysis.features.tank import floating_trials


def logistic(x):
    return 1 / (1 + math.exp(-x))


class PlainNetwork:
    """One network in lists and loops. Each unit is its weights, then its bias."""

    def __init__(self, start, number, options):
        self.hidden = units(start.hidden, number)
        self.output = units(start.output, number)
        self.options = options

    def run(self, x):
        squash = logistic if self.options.activation == "logistic" else math.tanh
        hidden = [squash(np.dot(unit, [*x, 1])) for unit in self.hidden]
        return hidden, [logistic(np.dot(unit, [*hidden, 1])) for unit in self.output]

    def train(self, examples, epochs):
        for _ in range(epochs):
            for x, label in examples:
                hidden, output = self.run(x)
                outer = [((k == label) - o) * o * (1 - o) for k, o in enumerate(output)]
                inner = []
                for j, h in enumerate(hidden):
                    slope = h * (1 - h) if self.options.activation == "logistic" else 1 - h * h
                    inner.append(slope * sum(self.output[k][j] * d for k, d in enumerate(outer)))
                for layer, deltas, inputs in (self.output, outer, hidden), (self.hidden, inner, x):
                    for unit, delta in zip(layer, deltas, strict=True):
                        for i, activity in enumerate([*inputs, 1]):
                            unit[i] += self.options.learning_rate * delta * activity

    def error(self, examples):
        errors = []
        for x, label in examples:
            _, output = self.run(x)
            if self.options.error == "squared":
                errors.append(sum(((k == label) - o) ** 2 for k, o in enumerate(output)))
            else:
                errors.append(output.index(max(output)) != label)
        return sum(errors) / len(errors)


def units(weights, number):
    return weights[..., number].T.tolist()


@pytest.mark.parametrize("outputs", [2, 3])
@pytest.mark.parametrize(
    ("width", "options"),
    [
        (1, Options()),
        (2, Options()),
        (1, Options(error="misclassified")),
        (1, Options(hidden_units=1)),
        (1, Options(hidden_units=1, activation="tanh")),
        (2, Options(activation="tanh", hidden_units=3, learning_rate=0.1, weight_range=1)),
    ],
)
def test_training_matches_the_plain_loop_weight_for_weight(width, outputs, options):
    rng = np.random.default_rng(0)
    inputs = rng.random((10, width, 4), dtype=np.float32)
    labels = rng.integers(outputs, size=(10, 4))
    targets = targets_for(labels, outputs)
    start = Weights.draw(4, width, outputs, options, rng)
    fast = Networks(start, options)
    plain = [PlainNetwork(start, number, options) for number in range(4)]

    fast.train(inputs, targets, epochs=20)

    for number, network in enumerate(plain):
        examples = list(zip(inputs[..., number].tolist(), labels[:, number].tolist(), strict=True))
        network.train(examples, epochs=20)
        for layer, expected in (fast.hidden, network.hidden), (fast.output, network.output):
            np.testing.assert_allclose(units(layer.textbook_weights(), number), expected, atol=1e-5)
        activities = (1 + fast.activate(inputs[0])[:, number]) / 2
        np.testing.assert_allclose(activities, network.run(examples[0][0])[1], atol=1e-5)
        error = fast.error(inputs, targets, options.error)[number]
        assert error == pytest.approx(network.error(examples), 1e-4)


def test_the_whole_algorithm_matches_the_plain_loop_win_for_win():
    X, y = np.random.default_rng(1).random((30, 3)), [0, 1, 2] * 10
    rng = generator(7, 5, 0)  # the examples and first weights that seed 7 gives
    hands, start = deal(30, 5, 40, rng), Weights.draw(3 * 40, 1, 3, Options(), rng)

    wins = [0, 0, 0]
    for iteration in range(40):
        errors = []
        for feature in range(3):
            network = PlainNetwork(start, feature * 40 + iteration, Options())
            examples = [([X[row, feature]], y[row]) for row in hands[:, iteration]]
            network.train(examples, epochs=4)
            errors.append(network.error(examples))
        wins[errors.index(min(errors))] += 1

    assert select_features(X, y, 5, 4, 40, seed=7, scaling="none").tolist() == wins


@pytest.mark.parametrize("batch", [1, 64, 333])
@pytest.mark.parametrize("options", [{}, {"candidates": "pairs", "error": "misclassified"}])
def test_the_size_of_a_batch_changes_no_win(monkeypatch, batch, options):
    grid = {"n_examples": 5, "epochs": [1, 3], "iterations": 101, **options}
    in_one_batch = feature_wins(floating_trials(), **grid)
    monkeypatch.setattr(algorithm, "_NETWORKS_PER_BATCH", batch)
    assert feature_wins(floating_trials(), **grid).equals(in_one_batch)


def test_networks_with_one_output_match_the_plain_loop():
    """A resample of a lopsided table may hold only one class."""
    inputs = np.random.default_rng(0).random((5, 1, 1), dtype=np.float32)
    start = Weights.draw(1, 1, 1, Options(), np.random.default_rng(1))
    fast, plain = Networks(start, Options()), PlainNetwork(start, 0, Options())

    fast.train(inputs, targets_for(np.zeros((5, 1), int), 1), epochs=3)
    plain.train([(x, 0) for x in inputs[..., 0].tolist()], epochs=3)

    np.testing.assert_allclose(units(fast.hidden.textbook_weights(), 0), plain.hidden, atol=1e-5)


def test_first_weights_fill_their_range():
    start = Weights.draw(1000, 1, 3, Options(weight_range=0.01), np.random.default_rng(0))
    for values in *start.hidden, *start.output:
        assert (values.min(), values.max()) == pytest.approx((-0.01, 0.01), rel=0.02)


@pytest.mark.parametrize("rows", [5, 12, 500])
def test_each_iteration_gets_distinct_rows_and_all_rows_get_their_share(rows):
    hands = deal(rows, 5, 6000, np.random.default_rng(0))
    assert hands.shape == (5, 6000)
    assert np.diff(np.sort(hands, axis=0), axis=0).all()
    np.testing.assert_allclose(np.bincount(hands.ravel()), 5 * 6000 / rows, rtol=0.05)
