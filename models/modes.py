"""A mixture over identity and pose, in closed form.

A table point is a complex number, and a yaw is u = exp(iψ). A feature whose offset is m appears at
t + u·m. Each mode is a von Mises in ψ times a Gaussian in t:

    mass · exp Re(conj(pull)·u) / 2πI₀(|pull|) · N(t; seen − u·model, variance)

That family is closed under Gaussian places and von Mises angles. An angle that is known only up to
a symmetry splits a mode into one for each turn.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from controllers.geometry import Array
from models.catalogue import Column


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

    def copied(self, groups: int) -> Self:
        """The one belief, once for each group."""
        group, index = np.divmod(np.arange(groups * len(self.row)), len(self.row))
        return replace(self[index], group=group)

    def meet(self, column: Column, places: Array, angles: Array, slant: complex = 0j) -> Self:
        """Multiply by the density of each group's place and axis, were it truly that feature."""
        from scipy.special import i0e  # slow to import, and a tree can be drawn without it

        row = self.row
        variance = self.variance + column.variance[row]
        surprise = places[self.group] - column.view_bias[row] * slant - self.seen
        lever = column.offset[row] - self.model
        gain = self.variance / variance
        exponent = -(_square(surprise) + _square(lever)) / (2 * variance)

        order, concentration, before = column.order[row], column.concentration[row], abs(self.pull)
        norms = i0e(column.concentration)[row] * i0e(before) * variance * order * 2 * math.pi**2
        index = np.repeat(np.arange(len(row)), order)
        turn = np.arange(len(index)) - np.repeat(np.cumsum(order) - order, order)
        axis = concentration * np.exp(1j * angles)[self.group] * np.exp(-1j * column.angle)[row]
        pull = (self.pull + surprise * lever.conj() / variance)[index]
        pull += axis[index] * _QUARTERS[turn * 4 // order[index]]
        after = abs(pull)
        mass = np.exp((exponent - before - concentration)[index] + after) * i0e(after)
        return type(self)(
            self.group[index],
            row[index],
            mass * (self.mass / norms)[index],
            pull,
            (self.seen + gain * surprise)[index],
            (self.model + gain * lever)[index],
            (self.variance * (1 - gain))[index],
        )

    def peaks(self) -> tuple[Array, Array]:
        """Each mode's likeliest place and yaw."""
        yaws = np.angle(self.pull)
        return self.seen - np.exp(1j * yaws) * self.model, yaws

    def sample(self, rng: np.random.Generator, count: int) -> tuple[Array, Array, Array]:
        """Rows, places and yaws of one group. Modes are drawn evenly, which lessens the noise."""
        marks = (rng.random() + np.arange(count)) / count * self.mass.sum()
        drawn = self[np.searchsorted(np.cumsum(self.mass), marks).clip(0, len(self.mass) - 1)]
        yaws = rng.vonmises(np.angle(drawn.pull), abs(drawn.pull))
        noise = np.sqrt(drawn.variance) * (rng.standard_normal((count, 2)) @ (1, 1j))
        return drawn.row, drawn.seen - np.exp(1j * yaws) * drawn.model + noise, yaws


_QUARTERS = np.array([1, -1j, -1, 1j])


def _square(values: Array) -> Array:
    return values.real**2 + values.imag**2
