"""What the robot believes about one thing on the table: which object it is, and how it lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from controllers.features import Feature
from controllers.geometry import Array
from models.catalogue import STEADY, UNKNOWN, Catalogue, Column
from models.modes import ANYWHERE, Modes, bessel, size_densities, stray_density

NEGLIGIBLE = (1e-5, 1e-10)  # mass at which a mode is dropped: beside its row's, and beside all
TOO_PLAIN = 0.01  # chance of fewer colours than any view in training had
WHEN_PARTIAL = 0.6  # chance that a measurement survives part of the thing being hidden


@dataclass(frozen=True, eq=False)
class Belief:
    """Pr(O, pose | Z). It never changes; `observe` gives a new one."""

    catalogue: Catalogue
    modes: Modes
    centre: complex  # where the thing was noticed
    slant: complex = 0j  # from there towards the camera, per metre of the camera's height
    trust: float = 1.0
    log_evidence: float = 0.0  # log Pr(Z)

    @classmethod
    def noticed(
        cls, catalogue: Catalogue, centre: complex, slant: complex = 0j, partial: bool = False
    ) -> Self:
        """All that is known is that something is about there."""
        rows = np.flatnonzero(catalogue.prior)
        zero = np.zeros(len(rows), dtype=complex)
        mass, variance = catalogue.prior[rows], np.full(len(rows), ANYWHERE**2)
        modes = Modes(0 * rows, rows, mass / mass.sum(), zero, zero + centre, zero, variance)
        return cls(catalogue, modes, centre, slant, WHEN_PARTIAL if partial else 1.0)

    def observe(self, kind: str, feature: Feature | None) -> Self:
        """Fold in a look's result: its feature, or None for a miss."""
        column, rows = self.catalogue.columns[kind], self.modes.row
        detection = self.detection(kind)[rows]
        if feature is None:
            return self._with(self._blinded(self.modes.weighted(1 - detection), column))
        place, angle = np.array([complex(feature.x, feature.y)]), np.array([feature.theta])
        sizes = np.array([[feature.z, feature.scale, feature.breadth]])
        (sized,), (loose,) = size_densities(column, rows, sizes, self.trust)
        placed = (1 - column.outliers[rows]) * self.trust
        true = self.modes.weighted(detection * placed * sized)
        true = true[true.mass > NEGLIGIBLE[1] * true.mass.sum()]  # far worse sizes cannot matter
        strayed = detection * (1 - placed) * loose * stray_density(place, self.centre)
        stray = self._blinded(self.modes.weighted(strayed), column)
        return self._with(true.meet(column, place, angle, self.slant) + stray)

    def showing_only(self, colours: Sequence[str]) -> Self:
        """Fold in that no other colour shows. One face hides another, so not all can be missed."""
        columns = self.catalogue.columns
        fickle = sum(columns[colour].detection <= STEADY for colour in colours)
        plain = (fickle < self.catalogue.fickle_colours) & (self.trust == 1)
        return self.given(np.where(plain, TOO_PLAIN, 1.0)) if plain.any() else self

    def given(self, chances: Array) -> Self:
        """The belief if something is so, given its chance in each row. It must be possible."""
        return self._with(self.modes.weighted(chances[self.modes.row]))

    def chance(self, chances: Array) -> float:
        """The probability of something, given its chance in each row."""
        return float(self.modes.mass @ chances[self.modes.row])

    def identity(self) -> dict[str, float]:
        """Pr(O | Z), likeliest first. "unknown" is none of the objects."""
        names = [*self.catalogue.objects, UNKNOWN]
        masses = np.bincount(self.catalogue.identity[self.modes.row], self.modes.mass, len(names))
        return {names[index]: float(masses[index]) for index in np.argsort(-masses, kind="stable")}

    def is_one_of(self, names: Sequence[str]) -> float:
        return self.chance(self.catalogue.rows_of(names))

    def affords(self, kind: str) -> float:
        """Pr(p = 1 | Z) for a visual affordance, or for "grasp" once the pose is known."""
        visual = kind in self.catalogue.columns
        return self.chance(self.detection(kind) if visual else self.catalogue.goal(kind).detection)

    def posterior(self, kind: str, rng: np.random.Generator, count: int = 128) -> Array:
        """Samples (x, y, θ) of Pr(f | Z, p = 1); none if nothing that it may be has one."""
        column = self.catalogue.goal(kind)
        if not self.chance(column.detection):
            return np.empty((0, 3))
        rows, places, yaws = self.given(column.detection).modes.sample(rng, count)
        places += np.exp(1j * yaws) * column.offset[rows]
        return np.column_stack([places.real, places.imag, yaws + column.angle[rows]])

    def detection(self, kind: str) -> Array:
        return self.catalogue.columns[kind].detection * self.trust

    def _blinded(self, modes: Modes, column: Column) -> Modes:
        """A feature that is not seen as it should be has probably turned its blind side to us."""
        if self.trust < 1 or not (self.slant and column.blind_side[modes.row].any()):
            return modes
        hint = column.blind_side[modes.row].conj() * self.slant / abs(self.slant)
        before, after = abs(modes.pull), abs(modes.pull + hint)
        factor = np.exp(after - before - abs(hint)) * bessel(after)
        factor /= bessel(before) * bessel(abs(hint))
        return replace(modes.weighted(factor), pull=modes.pull + hint)

    def _with(self, modes: Modes) -> Self:
        total = modes.mass.sum()
        least = np.maximum(
            NEGLIGIBLE[0] * np.bincount(modes.row, modes.mass), NEGLIGIBLE[1] * total
        )
        stranger = (modes.row == len(self.catalogue.prior) - 1) & (modes.mass > 0)
        kept = modes[(modes.mass > least[modes.row]) | stranger]
        evidence = self.log_evidence + math.log(total)
        return replace(self, modes=kept.weighted(1 / kept.mass.sum()), log_evidence=evidence)
