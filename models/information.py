"""The entropy of a goal, and what each look would tell about it: lines 4, 5 and 12 of Algorithm 1.

The goal g is treated as one more observation. Then H = −E log Pr(g) and
I = E[log Pr(g, z) − log Pr(g) − log Pr(z)]. Each density is in closed form, and only the
expectation is sampled. Looks may differ by hundredths of a nat, so chance is kept out of it: every
look has the same samples, their noise has exact moments, and modes and strays have exact weights.
The hint that a miss or a stray gives of a feature's blind side is left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from controllers.geometry import Array
from models.belief import Belief
from models.catalogue import Catalogue, Column
from models.modes import ANYWHERE, CUT, SIZES, Modes, evenly, size_densities, stray_density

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
        self._count, self._rng = samples, rng
        self._drawn, self._weights = _draw(modes.mass, rng, samples)
        noise = _standard(rng, self._weights, 9)
        drawn, self._noise = modes[self._drawn], noise[:, 6:]
        self._yaws = np.angle(drawn.pull) + _wobble(abs(drawn.pull), noise[:, 2], rng)
        self._turns = np.exp(1j * self._yaws)
        blur = np.sqrt(drawn.variance) * (noise[:, 0] + 1j * noise[:, 1])
        self._places = drawn.seen + self._turns * (blur - drawn.model)
        self._identities, every = belief.catalogue.identity[drawn.row], np.arange(samples)
        if column:
            places, angles = self._imagine(column, drawn.row, every, noise[:, 3:6])
            self._goal = places, np.exp(1j * angles)
        self._with_goal = self._meet_goal(modes, every[:, None])  # Pr(g, mode), for each sample's g
        self._evidence = self._with_goal.sum(axis=1)
        self.entropy = float(-np.log(self._evidence) @ self._weights)  # nats, over m and rad

    def information(self, kind: str) -> Information:
        return self.weigh([kind])[kind]

    def weigh(self, kinds: Sequence[str]) -> dict[str, Information]:
        """Several looks at once, which is quicker than one by one."""
        if not kinds:
            return {}
        catalogue, modes = self.belief.catalogue, self._modes
        column, order = _stacked(catalogue), list(catalogue.columns)
        rows = np.array([[order.index(kind)] for kind in kinds]) * len(catalogue.prior) + modes.row
        detection = column.detection[rows] * self.belief.trust
        hit = (detection @ modes.mass)[:, None]
        shares = detection @ self._with_goal.T / self._evidence  # Pr(hit | g)
        whether = shares * np.log(shares / hit) + (1 - shares) * np.log((1 - shares) / (1 - hit))
        before = self._evidence * shares / hit  # Pr(g | hit)
        if_found = np.maximum(self._if_found(column, rows, detection / hit, before), 0)
        overall = np.maximum(whether @ self._weights, 0) + hit[:, 0] * if_found
        return dict(zip(kinds, map(Information, if_found.tolist(), overall.tolist()), strict=True))

    def _if_found(self, column: Column, rows: Array, odds: Array, before: Array) -> Array:
        """`rows` and `odds` are by look and mode: its row, and what a hit does to its mass."""
        belief, modes = self.belief, self._modes
        placed = (1 - column.outliers[rows]) * belief.trust
        as_true, as_stray = odds * placed, odds * (1 - placed)
        look, strays, sample, weights = self._hits(as_true, as_stray)
        truth = self._drawn[sample]
        places, angles, sizes = self._imagine_hits(column, rows[look, truth], sample, strays)

        parts = []
        for number, (start, end) in enumerate(pairwise(look.searchsorted(range(len(rows) + 1)))):
            mine = slice(start, end)
            sized, loose = size_densities(column, rows[number], sizes[mine], belief.trust)
            sized, loose = sized * (modes.mass * as_true[number]), loose * as_stray[number]
            alone, joint = loose @ modes.mass, np.vecdot(loose, self._with_goal[sample[mine]])
            # Places are the dear part, so only the modes whose sizes fit are given them.
            fits = sized > (sized.sum(axis=1) + alone)[:, None] * (NEGLECTED / self._count)
            fits[np.arange(end - start), truth[mine]] = True
            kept = np.flatnonzero(fits)
            parts.append((alone, joint, kept + start * len(modes.row), sized.take(kept)))
        alone, joint, kept, mass = map(np.concatenate, zip(*parts, strict=True))
        group, index = np.divmod(kept, len(modes.row))
        true = replace(modes[index], group=group, row=rows[look[group], index], mass=mass)
        true = true.meet(column, places, angles, belief.slant)
        true = replace(true, row=true.row % len(belief.catalogue.prior))

        anyhow, met = (
            stray_density(places, belief.centre),
            self._meet_goal(true, sample[true.group]),
        )
        alone = anyhow * alone + true.totals(len(look))
        joint = anyhow * joint + np.bincount(true.group, met, len(look))
        gains = np.log(joint / (alone * before[look, sample]))
        return np.bincount(look, gains * weights, len(rows))

    def _hits(self, as_true: Array, as_stray: Array) -> tuple[Array, Array, Array, Array]:
        """The hits to imagine: each one's look, whether it is a stray, its sample, its weight."""
        odds = np.stack([as_true, as_stray], axis=1)
        weights, least = odds[..., self._drawn] * self._weights, 1 / (STRAYS * self._count)
        stray = weights[:, 1]
        weights[:, 1] = np.maximum(stray, least) * (self._luck[:, 0] * least < stray)
        weights *= (odds @ self._modes.mass / (weights.sum(axis=2) + 1e-300))[..., None]
        look, strays, sample = weights.nonzero()
        return look, strays == 1, sample, weights[look, strays, sample]

    def _meet_goal(self, modes: Modes, sample: Array) -> Array:
        """Each mode's mass, times the density in it of a sample's goal."""
        if self._column:
            return modes.met(self._column, *(values[sample] for values in self._goal))
        return modes.mass * (self.belief.catalogue.identity[modes.row] == self._identities[sample])

    def _imagine(
        self, column: Column, rows: Array, sample: Array, noise: Array
    ) -> tuple[Array, Array]:
        """A feature's place and axis in some samples. Noise turns with the object."""
        blur = np.sqrt(column.variance[rows]) * (noise[:, 0] + 1j * noise[:, 1])
        places = self._places[sample] + self._turns[sample] * (column.offset[rows] + blur)
        places += column.view_bias[rows] * self.belief.slant
        wobble = noise[:, 2] / np.sqrt(np.maximum(column.concentration[rows], 1e-6))
        return places, self._yaws[sample] + column.angle[rows] + wobble

    def _imagine_hits(
        self, column: Column, rows: Array, sample: Array, strays: Array
    ) -> tuple[Array, Array, Array]:
        belief, luck = self.belief, self._luck[sample]
        noise, shares = (values[sample] for values in self._spare)
        places, angles = self._imagine(column, rows, sample, self._noise[sample])
        sizes = column.sizes[rows] + column.size_deviations[rows] * noise[:, :3]
        if belief.trust < 1:
            shorter = SIZES[0] * ((1 + abs(sizes) / SIZES[0]) ** shares[:, :3] - 1)
            sizes = np.where(luck[:, 5:] < (1 - belief.trust) * CUT, shorter, sizes)
        misfits = column.misfits[rows]
        wrong = np.where(misfits == 1, 1.0, (strays | (luck[:, 1] < misfits)) / 2)
        any_size = SIZES[0] * ((SIZES[1] / SIZES[0]) ** shares[:, :3] - 1)
        return (
            np.where(strays, belief.centre + ANYWHERE * (noise[:, 3] + 1j * noise[:, 4]), places),
            np.where(strays, np.pi * shares[:, 3], angles),
            np.where(luck[:, 2:5] < wrong[:, None], any_size, sizes).astype(np.float32),
        )

    # What only a look needs is not drawn until one is weighed.

    @cached_property
    def _luck(self) -> Array:
        """Uniform draws that are spread evenly over any run of samples, such as one mode's."""
        strides = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19])
        return (self._rng.random(len(strides)) + np.outer(np.arange(self._count), strides)) % 1

    @cached_property
    def _spare(self) -> tuple[Array, Array]:
        return self._rng.standard_normal((self._count, 5)), self._rng.random((self._count, 4))


@lru_cache(maxsize=1)
def _stacked(catalogue: Catalogue) -> Column:
    """Every visual affordance's rows, one after another."""
    fields = (vars(column).values() for column in catalogue.columns.values())
    return Column(*map(np.concatenate, zip(*fields, strict=True)))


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
