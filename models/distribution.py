"""The search distribution Pr(u | p = 1): Gaussian modes over a floor of uniform mass."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from controllers.files import Section
from controllers.geometry import Array

LEAST_UNIFORM = 0.1  # mass kept for finding a stimulus where it has never been
PRIOR_WEIGHT = 3  # observations that the uniform prior is worth
MOST_MODES = 5
EM_ROUNDS = 25


class Mode(Section):
    weight: PositiveFloat
    mean: tuple[float, ...]
    deviation: tuple[PositiveFloat, ...]

    @model_validator(mode="after")
    def _same_length(self) -> Self:
        if len(self.mean) != len(self.deviation):
            raise ValueError("mean and deviation differ in length")
        return self


class SearchDistribution(Section):
    """With no modes it is uniform."""

    uniform: float = Field(1.0, ge=0, le=1)
    modes: tuple[Mode, ...] = ()
    observations: int = 0

    @classmethod
    def fit(cls, outcomes: Sequence[Array], grain: Sequence[float]) -> Self:
        """The mixture with the best information criterion. No mode is sharper than the grain."""
        if not len(outcomes):
            return cls()
        points = np.array(outcomes) / grain
        counts = range(1, min(MOST_MODES, 1 + len(points) // 4) + 1)
        _, weights, means, variances = min((_em(points, k) for k in counts), key=lambda f: f[0])
        modes = tuple(
            Mode(weight=_short(w)[0], mean=_short(m * grain), deviation=_short(v**0.5 * grain))
            for w, m, v in zip(weights, means, variances, strict=True)
        )
        uniform = max(LEAST_UNIFORM, PRIOR_WEIGHT / (PRIOR_WEIGHT + len(points)))
        return cls(uniform=round(uniform, 4), modes=modes, observations=len(points))

    def sample_modes(self, rng: np.random.Generator, count: int) -> Array:
        weights = np.array([mode.weight for mode in self.modes])
        chosen = rng.choice(len(weights), count, p=weights / weights.sum())
        means = np.array([mode.mean for mode in self.modes])
        deviations = np.array([mode.deviation for mode in self.modes])
        return rng.normal(means[chosen], deviations[chosen])


def _em(points: Array, count: int) -> tuple[float, Array, Array, Array]:
    """A mixture with diagonal covariances, in grains, and its Bayesian information criterion."""
    floor = 0.5**2
    means = points[:1]
    while len(means) < count:  # start from points that lie far apart
        gaps = ((points[:, None] - means) ** 2).sum(axis=2).min(axis=1)
        means = np.vstack([means, points[gaps.argmax()]])
    weights, variances = np.full(count, 1 / count), np.ones_like(means)
    for _ in range(EM_ROUNDS):
        squares = (points[:, None] - means) ** 2 / variances + np.log(2 * math.pi * variances)
        joint = np.log(weights) - squares.sum(axis=2) / 2
        evidence = np.logaddexp.reduce(joint, axis=1)
        shares = np.exp(joint - evidence[:, None]) + 1e-12
        totals = shares.sum(axis=0)[:, None]
        weights, means = totals[:, 0] / len(points), shares.T @ points / totals
        variances = np.maximum(shares.T @ points**2 / totals - means**2, floor)
    parameters = count * (2 * points.shape[1] + 1)
    return parameters * math.log(len(points)) - 2 * evidence.sum(), weights, means, variances


def _short(values: Array) -> tuple[float, ...]:
    return tuple(float(f"{value:.4g}") for value in np.atleast_1d(values))
