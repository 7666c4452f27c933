"""A mixture over identity and pose, in closed form.

A table point is a complex number, and a yaw is u = exp(iψ). A feature whose offset is m appears at
t + u·m. Each mode is a von Mises in ψ times a Gaussian in t:

    mass · exp Re(conj(pull)·u) / 2πI₀(|pull|) · N(t; seen − u·model, variance)

That family is closed under Gaussian places and von Mises angles. An angle that is known only up to
a symmetry splits a mode into one for each turn.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from controllers.geometry import Array
from models.catalogue import Column

ANYWHERE = 0.25  # m to which noticing a thing places it, and any stray feature of it
SIZES = (0.005, 0.5)  # m: the range of a stray size, which is uniform in log(size + least)
CUT = np.array([0.05, 1, 1])  # hiding part of a thing can shorten it, but seldom lowers it
LEAST_EXPONENT = -25.0  # so that three sizes' product cannot underflow in single precision
UNDERFLOW = -300.0  # an exponent that is as good as any lower, whose results are slow


@dataclass(frozen=True, eq=False)
class Modes:
    """Flat arrays. A `group` is one belief, so that many imagined ones are updated at once."""

    group: Array
    row: Array  # of the catalogue
    mass: Array
    pull: Array
    seen: Array  # the precision-weighted mean of the places seen
    model: Array  # and of their offsets in the model
    variance: Array

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(*(values[chosen] for values in vars(self).values()))

    def __add__(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))

    def weighted(self, factor: Array | float) -> Self:
        return replace(self, mass=self.mass * factor)

    def totals(self, groups: int) -> Array:
        return np.bincount(self.group, self.mass, groups)

    def meet(self, column: Column, places: Array, angles: Array, slant: complex = 0j) -> Self:
        """Multiply by the density of each group's place and axis, were it truly that feature."""
        places = places[self.group] - column.view_bias[self.row] * slant
        mass, pull, surprise, lever, gain = self._meet(column, places, angles[self.group])
        turn, index = mass.nonzero()
        return type(self)(
            self.group[index],
            self.row[index],
            mass[turn, index],
            pull[turn, index],
            (self.seen + gain * surprise)[index],
            (self.model + gain * lever)[index],
            (self.variance * (1 - gain))[index],
        )

    def met(self, column: Column, places: Array, angles: Array) -> Array:
        """The mass that a place and an axis would leave of each mode. They broadcast with it."""
        return self._meet(column, places, angles)[0].sum(axis=-2)

    def _meet(self, column: Column, places: Array, angles: Array) -> tuple[Array, ...]:
        """Masses and pulls gain a last axis but one, for the turns of the feature's symmetry."""
        row, before = self.row, abs(self.pull)
        axes, scales = (table[:, row] for table in _turns(column))
        precision = 1 / (self.variance + column.variance[row])
        surprise, lever = places - self.seen, column.offset[row] - self.model
        pull = (surprise * (lever.conj() * precision) + self.pull)[..., None, :]
        pull = pull + np.exp(1j * angles)[..., None, :] * axes
        after = abs(pull)
        exponent = (_square(surprise) + _square(lever)) * (precision / 2)
        exponent += before + column.concentration[row]
        mass = np.exp(np.maximum(after - exponent[..., None, :], UNDERFLOW)) * _bessel(after)
        mass *= scales * (self.mass * precision / _bessel(before))
        return mass, pull, surprise, lever, self.variance * precision

    def peaks(self) -> tuple[Array, Array]:
        """Each mode's likeliest place and yaw."""
        yaws = np.angle(self.pull)
        return self.seen - np.exp(1j * yaws) * self.model, yaws

    def sample(self, rng: np.random.Generator, count: int) -> tuple[Array, Array, Array]:
        """Rows, places and yaws of one group. Modes are drawn evenly, which lessens the noise."""
        drawn = self[evenly(self.mass, rng, count)]
        yaws = rng.vonmises(np.angle(drawn.pull), abs(drawn.pull))
        noise = np.sqrt(drawn.variance) * (rng.standard_normal((count, 2)) @ (1, 1j))
        return drawn.row, drawn.seen - np.exp(1j * yaws) * drawn.model + noise, yaws


def evenly(masses: Array, rng: np.random.Generator, count: int) -> Array:
    """Indices in order, each within one of as often as its mass deserves."""
    marks = (rng.random() + np.arange(count)) / count * masses.sum()
    return np.minimum(np.searchsorted(np.cumsum(masses), marks), len(masses) - 1)


def size_density(column: Column, rows: Array, sizes: Array, trust: float) -> Array:
    """The density of each hit's three sizes in each row, in the precision that they are given."""
    means, deviations, misfits = (
        np.ascontiguousarray(values[rows].T, sizes.dtype)[..., None, :]
        for values in (column.sizes, column.size_deviations, column.misfits)
    )
    seen = np.ascontiguousarray(sizes.T)[..., None]
    stray = 1 / ((abs(seen) + SIZES[0]) * math.log(SIZES[1] / SIZES[0]))
    excess = seen - means
    usual = np.exp(np.maximum(excess * excess * (-0.5 / deviations**2), LEAST_EXPONENT))
    usual *= (1 - misfits) / (deviations * math.sqrt(2 * math.pi))
    if trust < 1:
        cut = (1 - trust) * CUT[:, None, None]
        usual = (1 - cut) * usual + cut * (1 - misfits) * stray * 2 * (excess < 0)
    usual += misfits * stray
    return usual[0] * usual[1] * usual[2]


def stray_density(places: Array, centre: complex) -> Array:
    """Of the place and axis of a feature that is not the model's."""
    near = np.exp(-_square(places - centre) / (2 * ANYWHERE**2))
    return np.maximum(near, 1e-12) / (2 * math.pi**2 * ANYWHERE**2)


@lru_cache(maxsize=64)
def _turns(column: Column) -> tuple[Array, Array]:
    """For each turn and row, the pull of an axis at zero, and what normalises its density."""
    turns = np.arange(column.order.max())[:, None] / column.order
    axes = column.concentration * np.exp(-1j * (column.angle + 2 * math.pi * turns))
    return axes, (turns < 1) / (2 * math.pi**2 * column.order * _bessel(column.concentration))


def _bessel(values: Array) -> Array:
    """I₀(x)·exp(−x). Most are sharp, and there a short series is good to 1e-7."""
    inverse = 1 / np.maximum(values, 100)
    found = np.sqrt(inverse / (2 * math.pi)) * (1 + inverse * (1 / 8 + inverse * (9 / 128)))
    if (blunt := values < 100).any():
        from scipy.special import i0e  # slow to import, and a tree can be drawn without it

        found[blunt] = i0e(values[blunt])
    return found


def _square(values: Array) -> Array:
    return values.real**2 + values.imag**2
