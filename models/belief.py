"""What the robot believes about one thing on the table: which object it is, and how it lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from controllers.features import Feature
from controllers.geometry import Array
from models.catalogue import UNKNOWN, Catalogue, Column
from models.modes import Modes

ANYWHERE = 0.25  # m to which noticing a thing places it, and any stray feature of it
SIZES = (0.005, 0.5)  # m: the range of a stray size, which is uniform in log(size + least)
NEGLIGIBLE = (1e-5, 1e-10)  # mass at which a mode is dropped: beside its row's, and beside all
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
        column = self.catalogue.columns[kind]
        if feature is None:
            missed = self.modes.weighted(1 - self.detection(kind)[self.modes.row])
            return self._with(self._blinded(missed, column))
        place, angle = np.array([complex(feature.x, feature.y)]), np.array([feature.theta])
        sizes = np.array([[feature.z, feature.scale, feature.breadth]])
        true, stray = self.explain(self.modes, column, place, angle, sizes)
        return self._with(true + self._blinded(stray, column))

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

    def explain(
        self, modes: Modes, column: Column, places: Array, angles: Array, sizes: Array
    ) -> tuple[Modes, Modes]:
        """The modes times the density of each group's hit: as the true feature, and as a stray."""
        rows, index = np.unique(modes.row, return_inverse=True)
        stray = 1 / ((abs(sizes) + SIZES[0]) * math.log(SIZES[1] / SIZES[0]))
        deviations, misfits = column.size_deviations[rows], column.misfits[rows]
        excess = (sizes[:, None] - column.sizes[rows]) / deviations
        usual = np.exp(-(excess**2) / 2) / (deviations * math.sqrt(2 * math.pi))
        usual = np.where(misfits[:, None] < 1, usual, stray[:, None])  # its sizes are not modelled
        if self.trust < 1:  # hiding part of a thing can shorten it, but seldom lowers it
            cut = (1 - self.trust) * np.array([0.05, 1, 1])
            usual = (1 - cut) * usual + cut * stray[:, None] * 2 * (excess < 0)
        # One bad view spoils several sizes at once, and must count as one surprise.
        loose = ((usual + stray[:, None]) / 2).prod(axis=2)
        sized = ((1 - misfits) * usual.prod(axis=2) + misfits * loose)[modes.group, index]
        modes = modes.weighted(column.detection[modes.row] * self.trust)

        placed = ((1 - column.outliers) * self.trust)[modes.row]
        anywhere = np.exp(-(abs(places - self.centre) ** 2) / (2 * ANYWHERE**2))
        anywhere = np.maximum(anywhere, 1e-12) / (2 * math.pi**2 * ANYWHERE**2)
        # A mode whose sizes are far worse than its group's best cannot matter.
        true = modes.weighted(placed * sized)
        true = true[true.mass > NEGLIGIBLE[1] * true.totals(len(places))[true.group]]
        strayed = (1 - placed) * anywhere[modes.group] * loose[modes.group, index]
        return true.meet(column, places, angles, self.slant), modes.weighted(strayed)

    def _blinded(self, modes: Modes, column: Column) -> Modes:
        """A feature that is not seen as it should be has probably turned its blind side to us."""
        from scipy.special import i0, i0e

        if self.trust < 1 or not (self.slant and column.blind_side[modes.row].any()):
            return modes
        hint = column.blind_side[modes.row].conj() * self.slant / abs(self.slant)
        before, after = abs(modes.pull), abs(modes.pull + hint)
        factor = np.exp(after - before) * i0e(after) / (i0e(before) * i0(abs(hint)))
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
