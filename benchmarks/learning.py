"""How soon the learner finds out what sinks, beside logistic regression, and what a step costs.

The objects are those that the floating task draws. Each accuracy is a mean over 20 seeds, on 500
objects that the learner has not seen.
"""

import functools
import itertools
import time
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from analysis import Learner, learn, learning_curves
from analysis.explanations import STAGES
from analysis.papers.licato import PROPERTIES
from benchmarks.false_causes import floating_study
from benchmarks.harness import Result, duration

SEEDS = range(20)
TESTS, OFFERED, MOST = 500, 30, 100
GOAL = 0.95
ONE, _, RELATION = STAGES

Study = tuple[pd.DataFrame, np.ndarray]


@functools.cache
def study(seed: int, rows: int = TESTS + OFFERED * 30) -> Study:
    """Objects, and whether each sinks. The last `TESTS` of them are only for testing."""
    table = floating_study(rows, seed)
    return table[list(PROPERTIES)].astype(float), (table["outcome"] == "sink").to_numpy()


def accuracy(model: Learner, X: pd.DataFrame, y: np.ndarray) -> float:
    return float((model.predict(X[-TESTS:]) == y[-TESTS:]).mean())


def watching(seed: int) -> Iterator[float]:
    X, y = study(seed)
    learner = Learner()
    for row in range(MOST):
        yield accuracy(learner.partial_fit(X.iloc[[row]], y[[row]]), X, y)


def choosing(seed: int) -> Iterator[float]:
    X, y = study(seed)
    learner = Learner()
    for start in range(0, len(X) - TESTS, OFFERED):
        row = start + learner.choose(X[start : start + OFFERED])
        yield accuracy(learner.partial_fit(X.iloc[[row]], y[[row]]), X, y)


def logistic(seed: int, model: LogisticRegression, logs: bool, chooses: bool) -> Iterator[float]:
    """If it chooses, it too takes the object that it is least sure of, from the same offers."""
    table, y = study(seed)
    X = scale(np.log(table.to_numpy().clip(min=0.01)) if logs else table.to_numpy())
    rows, scores = [], np.zeros(len(X))
    for row in range(0, len(X) - TESTS, OFFERED) if chooses else range(MOST):
        rows.append(row + (int(abs(scores[row : row + OFFERED]).argmin()) if chooses else 0))
        if len({*y[rows]}) > 1:
            scores = X @ model.fit(X[rows], y[rows]).coef_[0] + model.intercept_
        else:
            scores = np.full(len(X), 1 if y[rows[0]] else -1)
        yield float(((scores > 0) == y)[-TESTS:].mean())


def objects_needed(curve: Callable[[int], Iterator[float]], most: int = MOST) -> int | None:
    """After how many objects the mean accuracy first reaches the goal, if it does by `most`."""
    means = map(np.mean, itertools.islice(zip(*map(curve, SEEDS), strict=True), most))
    return next((count for count, mean in enumerate(means, 1) if mean >= GOAL), None)


def best_logistic(*, chooses: bool) -> tuple[int | None, str]:
    """The fewest objects under any of 16 settings, picked on these very seeds, and that setting.

    The L1 penalty can drop the colours, and in logarithms a ratio is a straight line.
    """
    best, setting = None, "no setting"
    for l1, logs, C in itertools.product((1, 0), (True, False), (1000, 100, 10, 1)):
        model = LogisticRegression(C=C, l1_ratio=l1, solver="liblinear", random_state=0)
        curve = functools.partial(logistic, model=model, logs=logs, chooses=chooses)
        if needed := objects_needed(curve, best - 1 if best else MOST):
            best, setting = needed, f"L{2 - l1}, C={C}{', logarithms' * logs}"
    return best, setting


def speed_of_learning() -> Iterator[Result]:
    for way, curve, limit in ("watching", watching, 30), ("choosing", choosing, 18):
        ours, (theirs, setting) = objects_needed(curve), best_logistic(chooses=curve is choosing)
        yield Result(
            f"Learner, objects until 95% right, {way}",
            str(ours or "not reached"),
            f"{theirs or 'not reached'} (logistic regression, {setting})",
            theirs / ours if ours and theirs else None,
            f"{limit} at most",
            ours is not None and ours <= limit,
        )


def stages() -> Iterator[Result]:
    for size, stage, target, least in (5, ONE, "most", 11), (50, RELATION, "nearly all", 18):
        held = [Learner().fit(X[:size], y[:size]).stage_ for X, y in map(study, SEEDS)]
        counts = " / ".join(str(held.count(each)) for each in STAGES)
        what = f"Learners at each stage after {size} objects"
        yield Result(what, counts, target=f"{target} at {stage}", met=held.count(stage) >= least)


def controls(size: int = 50) -> Iterator[Result]:
    right, sure, chance, with_red = [], [], [], 0
    for seed in SEEDS:
        X, y = study(seed)
        shuffled = np.random.default_rng(seed).permutation(y)
        learner = Learner().fit(X[:size], shuffled[:size])
        right.append(accuracy(learner, X, shuffled))
        sure.append(learner.predict_proba(X[-TESTS:]).max(axis=1).mean())
        chance.append(max(y.mean(), 1 - y.mean()))
        learner.fit(X[:size], X["red"][:size] > 128)
        with_red += learner.stage_ == ONE and str(learner.cause_).startswith("red ")
    yield Result(
        f"Learner, {size} shuffled outcomes",
        f"{np.mean(right):.0%} right, {np.mean(sure):.0%} sure",
        f"{np.mean(chance):.0%} right (commonest outcome)",
        target="no better than chance, and unsure",
        met=np.mean(right) <= np.mean(chance) + 0.02 and np.mean(sure) < 0.7,
    )
    what = f"Learners that hold red alone after {size} objects, if it is the cause"
    yield Result(what, f"{with_red} of {len(SEEDS)}", target="nearly all", met=with_red >= 18)


def other_tables() -> Iterator[Result]:
    """Tables that it was not built around: those that come with scikit-learn."""
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for name in "iris", "wine", "breast_cancer":
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        models = Learner(), make_pipeline(StandardScaler(), LogisticRegression())
        ours, theirs = (cross_val_score(model, X, y, cv=folds).mean() for model in models)
        what = f"Learner, right on {name} in five folds"
        yield Result(what, f"{ours:.1%}", f"{theirs:.1%} (logistic regression)")


def step_times(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """The CPU time of each step: predict a row, learn it, and say the stage and the sentence."""
    learner, clock = Learner(), [time.process_time()]
    for row in range(len(X)):
        thing = X.iloc[[row]]
        learner.reason(thing)
        learner.partial_fit(thing, y[[row]])
        _ = learner.stage_, learner.sentence_
        clock.append(time.process_time())
    return np.diff(clock)


def times() -> Iterator[Result]:
    X, y = study(len(SEEDS), 3000)
    steps = step_times(X, y)
    for name, part in ("the first 50", steps[:50]), ("300", steps[:300]), ("3,000", steps):
        what = f"Learner, mean step of {name} with five features"
        yield Result(what, duration(part.mean()), target="under 10 ms", met=part.mean() < 0.01)
    yield Result("Learner, slowest step of 3,000, which makes new cuts", duration(steps.max()))
    growth = steps.sum() / steps[:300].sum()
    what = "Learner, 3,000 steps against 300"
    yield Result(what, f"{growth:.1f} times as long", target="12 at most", met=growth <= 12)
    for seed, rows, model in (21, 300, learn), (22, 3000, learn), (23, 3000, learning_curves):
        table, start = floating_study(rows, seed), time.process_time()
        model(table)
        yield Result(f"{model.__name__}, {rows:,} trials", duration(time.process_time() - start))


def run() -> Iterator[Result]:
    Learner().fit(*study(0)).predict(study(0)[0])  # loads the libraries before anything is timed
    yield from itertools.chain(times(), speed_of_learning(), stages(), controls(), other_tables())
