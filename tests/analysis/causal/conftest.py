"""The model as the papers print it, integrated by brute force. It shares nothing with the code."""

import numpy as np
import pytest
from scipy.special import logsumexp, roots_sh_legendre, xlogy

W, WEIGHTS = roots_sh_legendre(400)
W0, W1 = W[:, None], W
CELLS = WEIGHTS[:, None] * WEIGHTS


def prior_mass(direction, prior, alpha, beta, w1=W1):
    if direction == "generative":
        density = np.exp(-alpha * (W0 + 1 - w1)) + np.exp(-alpha * (1 - W0 + w1))
    else:
        density = np.exp(-alpha * (2 - W0 - w1)) + (prior != "ns") * np.exp(-alpha * (1 - W0 + w1))
    return density * np.exp(-beta * (1 - w1)) * CELLS


class Grid:
    def __init__(self, table, direction, prior, alpha=None, beta=None):
        alpha = {"ns": 30, "uniform": 0}.get(prior, 5) if alpha is None else alpha
        beta = 20 * (prior == "ss+") if beta is None else beta
        self.table, self.settings = table, (prior, alpha, beta)
        self.ways = ["generative", "preventive"] if direction == "unknown" else [direction]

        nulls = [prior_mass(way, prior, alpha, 0).sum(axis=1, keepdims=True) for way in self.ways]
        graph0 = logsumexp([self.likelihood(W0) + np.log(null / null.sum()) for null in nulls])
        joint = np.array([self.joint(way) for way in self.ways])
        self.graph1 = logsumexp(joint)
        self.support = self.graph1 - graph0
        means = np.exp(joint - self.graph1).sum(axis=1) @ W1
        self.strength = means[0] - means[1:].sum()

    def likelihood(self, p):
        a, b, c, d = self.table
        return xlogy(a, p) + xlogy(b, 1 - p) + xlogy(c, W0) + xlogy(d, 1 - W0)

    def joint(self, way, w1=W1):
        p = 1 - (1 - W0) * (1 - w1) if way == "generative" else W0 * (1 - w1)
        mass = prior_mass(way, *self.settings, w1) / prior_mass(way, *self.settings).sum()
        return self.likelihood(p) + np.log(mass)

    def mass_below(self, strength):
        def up_to(way, end):
            return end * np.exp(self.joint(way, end * W1) - self.graph1).sum()

        if len(self.ways) == 1:
            return up_to(self.ways[0], strength)
        if strength > 0:
            return up_to("preventive", 1) + up_to("generative", strength)
        return up_to("preventive", 1) - up_to("preventive", -strength)


@pytest.fixture(scope="session")
def grid():
    return Grid
