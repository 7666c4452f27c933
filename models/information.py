"""The entropy of a goal, and what each look would tell about it: lines 4, 5 and 12 of Algorithm 1.

The goal g is treated as one more observation. Then H = −E log Pr(g) and
I = E[log Pr(g, z) − log Pr(g) − log Pr(z)]. Each density is in closed form, and only the
expectation is sampled. Looks may differ by hundredths of a nat, so chance is kept out of it: every
look has the same samples, their noise has exact moments, and modes and strays have exact weights.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from controllers.geometry import Array
from models.belief import Belief
from models.catalogue import Column
from models.modes import ANYWHERE, CUT, SIZES, Modes, evenly, size_density, stray_density

IDENTITY = "identity"
SAMPLES = 64  # the least
MOST_SAMPLES, PAIRS = 256, 2048  # with few modes more are cheap, up to so many times the modes
UNLIKELY = 0.01  # chance of a hit below which a feature is not worth imagining
NEGLECTED = 0.05  # mass that is too little to compute with, in samples' worth
TEMPER = 0.7  # modes are drawn by this power of their mass, so that rare ones are heard
STRAYS = 5  # times more often than it happens that a stray feature is imagined
SHARP = 30.0  # von Mises κ from which a yaw is drawn from Gaussian noise


@dataclass(frozen=True)
class Information:
    """In nats."""

    if_found: float  # I(g; z | hit), which is what the paper maximises
    overall: float  # I(g; hit) + Pr(hit)·I(g; z | hit)


class Outlook:
    """`goal` is "grasp", "touch", a visual affordance, or "identity". It must be possible."""

    def __init__(
        self, belief: Belief, goal: str, rng: np.random.Generator, samples: int | None = None
    ) -> None:
        self._column = column = None if goal == IDENTITY else belief.catalogue.goal(goal)
        self.belief = belief = belief.given(column.detection) if column else belief
        self._modes = modes = _weighty(belief.modes, NEGLECTED / (samples or MOST_SAMPLES))
        samples = samples or min(max(SAMPLES, PAIRS // len(modes.row)), MOST_SAMPLES)
        self._count, self._least, self._rng = samples, NEGLECTED / samples, rng
        self._drawn, self._weights = _draw(modes.mass, rng, samples)
        noise = _standard(rng, self._weights, 9)
        drawn, self._noise = modes[self._drawn], noise[:, 6:]
        self._rows, self._yaws = drawn.row, np.angle(drawn.pull)
        self._yaws += _wobble(abs(drawn.pull), noise[:, 2], rng)
        self._turns = np.exp(1j * self._yaws)
        blur = np.sqrt(drawn.variance) * (noise[:, 0] + 1j * noise[:, 1])
        self._places = drawn.seen + self._turns * (blur - drawn.model)
        if column:
            self._goal = self._imagine(column, 0j, noise[:, 3:6])
        # Pr(g, mode) for each sample's g
        self._with_goal = self._meet_goal(modes, np.arange(samples)[:, None])
        self._evidence = self._with_goal.sum(axis=1)
        self.entropy = float(-np.log(self._evidence) @ self._weights)  # nats, over m and rad

    def information(self, kind: str) -> Information:
        detection = self.belief.detection(kind)[self._modes.row]
        hit = float(self._modes.mass @ detection)
        shares = self._with_goal @ detection / self._evidence  # Pr(hit | g)
        whether = shares * np.log(shares / hit) + (1 - shares) * np.log((1 - shares) / (1 - hit))
        if_found = max(0.0, self._if_found(self.belief.catalogue.columns[kind], detection, shares))
        return Information(if_found, max(0.0, float(whether @ self._weights)) + hit * if_found)

    def _if_found(self, column: Column, detection: Array, shares: Array) -> float:
        belief, modes = self.belief, self._modes
        hits = modes.mass * detection
        placed = (1 - column.outliers[modes.row]) * belief.trust
        sample, strays, weights = self._hits(hits / hits.sum(), placed)
        places, angles = (v[sample] for v in self._imagine(column, belief.slant, self._noise))
        anywhere, any_angle = self._strays
        places[strays], angles[strays] = anywhere[sample[strays]], any_angle[sample[strays]]

        sizes = self._imagine_sizes(column)[sample].astype(np.float32)
        sized = size_density(column, modes.row, sizes, belief.trust).astype(float)
        as_stray, anyhow = detection * (1 - placed), stray_density(places, belief.centre)
        alone = anyhow * (sized @ (modes.mass * as_stray))
        least = self._least * (sized @ hits)
        joint = anyhow * ((sized * self._with_goal[sample]) @ as_stray)

        # Places are the dear part, so only the modes whose sizes fit are given them.
        sized *= hits * placed
        fits = sized > least[:, None]
        fits[np.arange(len(sample)), self._drawn[sample]] = True
        group, index = fits.nonzero()
        true = replace(modes[index], group=group, mass=sized[group, index])
        true = true.meet(column, places, angles, belief.slant)
        alone += true.totals(len(sample))
        joint += np.bincount(true.group, self._meet_goal(true, sample[true.group]), len(sample))
        before = (self._evidence * shares)[sample] / hits.sum()  # Pr(g | hit)
        return float(np.log(joint / (alone * before)) @ weights)

    def _hits(self, given_hit: Array, placed: Array) -> tuple[Array, Array, Array]:
        """The samples in which to imagine a hit, whether each is a stray, and their weights."""
        odds = self._weights * (given_hit / self._modes.mass)[self._drawn]
        true = odds * placed[self._drawn]
        stray, least = odds - true, 1 / (STRAYS * self._count)
        weights = np.array([true, np.maximum(stray, least) * (self._luck[0] * least < stray)])
        share = float(given_hit @ placed)
        weights *= [[share], [1 - share]] / (weights.sum(axis=1, keepdims=True) + 1e-300)
        strays, sample = weights.nonzero()
        return sample, strays == 1, weights[strays, sample]

    def _meet_goal(self, modes: Modes, sample: Array) -> Array:
        """Each mode's mass, times the density in it of a sample's goal."""
        if self._column:
            return modes.met(self._column, *(values[sample] for values in self._goal))
        identity = self.belief.catalogue.identity
        return modes.mass * (identity[modes.row] == identity[self._rows][sample])

    def _imagine(self, column: Column, slant: complex, noise: Array) -> tuple[Array, Array]:
        """A feature's place and axis in each sample. Noise turns with the object."""
        rows = self._rows
        blur = np.sqrt(column.variance[rows]) * (noise[:, 0] + 1j * noise[:, 1])
        places = self._places + self._turns * (column.offset[rows] + blur)
        wobble = noise[:, 2] / np.sqrt(np.maximum(column.concentration[rows], 1e-6))
        return places + column.view_bias[rows] * slant, self._yaws + column.angle[rows] + wobble

    def _imagine_sizes(self, column: Column) -> Array:
        rows, luck = self._rows, self._luck
        noise, any_size = self._sizes
        sizes = column.sizes[rows] + column.size_deviations[rows] * noise
        if self.belief.trust < 1:
            shorter = SIZES[0] * ((1 + abs(sizes) / SIZES[0]) ** luck[4:7].T - 1)
            sizes = np.where(luck[7:10].T < (1 - self.belief.trust) * CUT, shorter, sizes)
        return np.where(luck[1:4].T < column.misfits[rows, None], any_size, sizes)

    # What only a look needs is not drawn until one is weighed.

    @cached_property
    def _luck(self) -> Array:
        """Uniform draws that are spread evenly over any run of samples, such as one mode's."""
        strides = np.sqrt([[2], [3], [5], [7], [11], [13], [17], [19], [23], [29]])
        return (self._rng.random(strides.shape) + strides * np.arange(self._count)) % 1

    @cached_property
    def _strays(self) -> tuple[Array, Array]:
        noise = self._rng.standard_normal((self._count, 2)) @ (1, 1j)
        return self.belief.centre + ANYWHERE * noise, self._rng.uniform(0, np.pi, self._count)

    @cached_property
    def _sizes(self) -> tuple[Array, Array]:
        any_size = SIZES[0] * ((SIZES[1] / SIZES[0]) ** self._rng.random((self._count, 3)) - 1)
        return self._rng.standard_normal((self._count, 3)), any_size


def _weighty(modes: Modes, neglected: float) -> Modes:
    """Without the lightest modes, up to a total mass."""
    ascending = np.argsort(modes.mass, kind="stable")
    kept = modes[ascending[np.cumsum(modes.mass[ascending]) > neglected]]
    return kept.weighted(1 / kept.mass.sum())


def _draw(masses: Array, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Modes and their weights. One that is sure to be drawn weighs exactly its mass."""
    expected = masses**TEMPER * (count / (masses**TEMPER).sum())
    drawn = evenly(expected, rng, count)
    times = np.where(expected[drawn] >= 1, np.bincount(drawn)[drawn], expected[drawn])
    weights = masses[drawn] / times
    return drawn, weights / weights.sum()


def _standard(rng: np.random.Generator, weights: Array, size: int) -> Array:
    """Normal draws whose weighted mean is exactly zero, and covariance exactly one."""
    draws = rng.standard_normal((len(weights), size))
    draws -= weights @ draws
    return draws @ np.linalg.inv(np.linalg.cholesky(draws.T * weights @ draws)).T


def _wobble(concentrations: Array, noise: Array, rng: np.random.Generator) -> Array:
    """Von Mises errors. In a sharp one, 2√κ·sin(error / 2) is as good as standard normal."""
    sharp = 2 * np.arcsin(noise / (2 * np.sqrt(np.maximum(concentrations, SHARP))))
    return np.where(concentrations >= SHARP, sharp, rng.vonmises(0, concentrations))
