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
LEAST_EXPONENT = -28.0  # so that three sizes' product cannot underflow in single precision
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
        mass, pull, surprise, lever, gain = self._meet(
            column, places, np.exp(1j * angles)[self.group]
        )
        kept = np.flatnonzero(mass > 0)
        index = kept % max(1, len(self.row))
        return type(self)(
            self.group[index],
            self.row[index],
            mass.take(kept),
            pull.take(kept),
            (self.seen + gain * surprise)[index],
            (self.model + gain * lever)[index],
            (self.variance * (1 - gain))[index],
        )

    def met(self, column: Column, places: Array, axes: Array) -> Array:
        """The mass that a place and a unit axis would leave of each mode. They broadcast."""
        return self._meet(column, places, axes)[0].sum(axis=-2)

    def _meet(self, column: Column, places: Array, axes: Array) -> tuple[Array, ...]:
        """Masses and pulls gain a last axis but one, for the turns of the feature's symmetry."""
        row, before = self.row, abs(self.pull)
        pulls, scales = (table.take(row, axis=1) for table in _turns(column))
        precision = 1 / (self.variance + column.variance[row])
        surprise, lever = places - self.seen, column.offset[row] - self.model
        pull = (surprise * (lever.conj() * precision) + self.pull)[..., None, :]
        pull = pull + axes[..., None, :] * pulls
        after = abs(pull)
        exponent = (_square(surprise) + _square(lever)) * (precision / 2)
        exponent += before + column.concentration[row]
        mass = np.exp(np.maximum(after - exponent[..., None, :], UNDERFLOW)) * bessel(after)
        mass *= scales * (self.mass * precision / bessel(before))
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


def size_densities(column: Column, rows: Array, sizes: Array, trust: float) -> tuple[Array, Array]:
    """The density of each hit's three sizes in each row: if it is true, and if it is a stray.

    One bad view spoils several sizes at once, and must count as one surprise. So in a misfit, as in
    a stray, each size is as likely to be wrong as right. It works in the precision of `sizes`.
    """
    table = _size_table(column, sizes.dtype).take(rows, axis=-1)
    means, falls, peaks, (misfits, unmodelled, fits) = table
    seen = sizes.T[..., None]
    stray = 1 / ((abs(seen) + SIZES[0]) * math.log(SIZES[1] / SIZES[0]))
    excess = np.subtract(seen, means, order="C")
    usual = np.exp(np.maximum(excess * excess * falls, LEAST_EXPONENT)) * peaks
    usual += unmodelled * stray
    if trust < 1:
        cut = (1 - trust) * CUT[:, None, None]
        usual = (1 - cut) * usual + cut * stray * 2 * (excess < 0)
    loose = (usual + stray).prod(axis=0) / 8
    return fits * usual.prod(axis=0) + misfits * loose, loose


def stray_density(places: Array, centre: complex) -> Array:
    """Of the place and axis of a feature that is not the model's."""
    near = np.exp(-_square(places - centre) / (2 * ANYWHERE**2))
    return np.maximum(near, 1e-12) / (2 * math.pi**2 * ANYWHERE**2)


@lru_cache(maxsize=64)
def _turns(column: Column) -> tuple[Array, Array]:
    """For each turn and row, the pull of an axis at zero, and what normalises its density."""
    turns = np.arange(column.order.max())[:, None] / column.order
    axes = column.concentration * np.exp(-1j * (column.angle + 2 * math.pi * turns))
    return axes, (turns < 1) / (2 * math.pi**2 * column.order * bessel(column.concentration))


@lru_cache(maxsize=64)
def _size_table(column: Column, precision: np.dtype) -> Array:
    deviations, unmodelled = column.size_deviations.T, column.misfits == 1
    peaks = ~unmodelled / (deviations * math.sqrt(2 * math.pi))
    shares = column.misfits, unmodelled, 1 - column.misfits
    return np.array([column.sizes.T, -0.5 / deviations**2, peaks, shares], precision)[:, :, None]


def bessel(values: Array) -> Array:
    """I₀(x)·exp(−x) from a table, to 1e-6. scipy's is several times slower, and slow to import."""
    steps = _STEPS / (1 + values)
    index = steps.astype(np.intp)
    return (_INTERCEPTS[index] + _SLOPES[index] * steps) * np.sqrt(steps)


def _tabulate() -> tuple[Array, Array]:
    """Pieces of I₀(x)·exp(−x)·√(1 + x), which is smooth in 1 / (1 + x) all the way to zero."""
    steps = np.arange(_STEPS + 2)
    x = _STEPS / np.maximum(steps, 1e-9) - 1
    near, far = np.minimum(x, 500), np.maximum(x, 500)
    series = (1 + 1 / (8 * far) + 9 / (128 * far**2)) / np.sqrt(2 * math.pi * far)
    values = np.where(x < 500, np.i0(near) * np.exp(-near), series) * np.sqrt((1 + x) / _STEPS)
    slopes = np.diff(values)
    return values[:-1] - slopes * steps[:-1], slopes


_STEPS = 2048
_INTERCEPTS, _SLOPES = _tabulate()


def _square(values: Array) -> Array:
    return values.real**2 + values.imag**2
