"""The entropy of a goal, and what each look would tell about it: lines 4, 5 and 12 of Algorithm 1.

The goal g is treated as one more observation. Then H = −E log Pr(g) and
I = E[log Pr(g, z) − log Pr(g) − log Pr(z)]. Each density is exact, and only the expectation is
sampled, with the same samples for every look.
"""

from dataclasses import dataclass

import numpy as np

from controllers.geometry import Array
from models.belief import ANYWHERE, SIZES, Belief
from models.catalogue import Column

IDENTITY = "identity"
SAMPLES = 64
UNLIKELY = 0.01  # chance of a hit below which a sample's feature is not worth imagining


@dataclass(frozen=True)
class Information:
    """In nats."""

    if_found: float  # I(g; z | hit), which is what the paper maximises
    overall: float  # I(g; hit) + Pr(hit)·I(g; z | hit)


class Outlook:
    """`goal` is "grasp", "touch", a visual affordance, or "identity". It must be possible."""

    def __init__(
        self, belief: Belief, goal: str, rng: np.random.Generator, samples: int = SAMPLES
    ) -> None:
        column = None if goal == IDENTITY else belief.catalogue.goal(goal)
        self.belief = belief = belief.given(column.detection) if column else belief
        self._count = samples
        # Every look is imagined with the same luck, so that their differences are not noise.
        goal_noise, self._noise = (_standard(rng, samples, size) for size in (3, 8))
        self._luck = np.column_stack([(rng.permutation(samples) + 0.5) / samples for _ in range(9)])
        self._rows, self._places, self._yaws = belief.modes.sample(rng, samples)
        self._before = belief.modes.copied(samples)
        if column:
            after = self._before.meet(column, *self._imagine(column, 0j, goal_noise))
        else:
            identity = belief.catalogue.identity
            truth = identity[self._rows][self._before.group]
            after = self._before[identity[self._before.row] == truth]
        self._goal = after.totals(samples)
        self._after = after[after.mass > 1e-4 * self._goal[after.group]]
        self.entropy = float(-np.log(self._goal).mean())  # nats, over metres and radians

    def information(self, kind: str) -> Information:
        belief, count = self.belief, self._count
        detection = belief.detection(kind)
        hit, hits = belief.chance(detection), detection[self._rows]
        shares = self._after.weighted(detection[self._after.row]).totals(count)
        shares /= self._after.totals(count)  # Pr(hit | g)
        whether = shares * np.log(shares / hit) + (1 - shares) * np.log((1 - shares) / (1 - hit))
        likely = hits > UNLIKELY
        if not likely.any():
            return Information(0.0, max(0.0, float(whether.mean())))

        column = belief.catalogue.columns[kind]
        seen = self._imagine_hit(column)
        alone, joint = (
            sum(part.totals(count) for part in belief.explain(m[likely[m.group]], column, *seen))
            for m in (self._before, self._after)
        )
        gains = np.log(joint[likely] * hit / (alone * self._goal * shares)[likely])  # type: ignore[index]
        if_found = max(0.0, float(gains @ hits[likely] / hits.sum()))
        return Information(if_found, max(0.0, float(whether.mean())) + hit * if_found)

    def _imagine(self, column: Column, slant: complex, noise: Array) -> tuple[Array, Array]:
        """A feature's place and axis in each sample."""
        rows = self._rows
        places = self._places + np.exp(1j * self._yaws) * column.offset[rows]
        places += column.view_bias[rows] * slant
        places += np.sqrt(column.variance[rows]) * (noise[:, :2] @ (1, 1j))
        oriented = column.concentration[rows] > 0
        wobble = noise[:, 2] / np.sqrt(np.where(oriented, column.concentration[rows], 1e-6))
        turns = 2 * np.pi * np.floor(4 * self._luck[:, 0]) / column.order[rows]
        return places, self._yaws + column.angle[rows] + turns + wobble

    def _imagine_hit(self, column: Column) -> tuple[Array, Array, Array]:
        belief, rows, noise, luck = self.belief, self._rows, self._noise, self._luck
        places, angles = self._imagine(column, belief.slant, noise)
        stray = luck[:, 1] > (1 - column.outliers[rows]) * belief.trust
        anywhere = belief.centre + ANYWHERE * (noise[:, 3:5] @ (1, 1j))
        misfit = luck[:, 2:5] < column.misfits[rows, None]
        any_size = SIZES[0] * ((SIZES[1] / SIZES[0]) ** luck[:, 5:8] - 1)
        sizes = column.sizes[rows] + column.size_deviations[rows] * noise[:, 5:]
        return (
            np.where(stray, anywhere, places),
            np.where(stray, np.pi * luck[:, 8], angles),
            np.where(misfit, any_size, sizes),
        )


def _standard(rng: np.random.Generator, count: int, size: int) -> Array:
    """Normal draws whose own spread is exactly one."""
    draws = rng.standard_normal((count, size))
    return draws / np.sqrt((draws**2).mean(axis=0))
