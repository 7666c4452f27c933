"""The grasp posterior: where to grasp, given the belief, the neighbours and what has failed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from controllers.features import Feature
from controllers.geometry import Array, wrap
from controllers.grasps import SLACK, Grasp, alike, opening_for
from controllers.robot import Gripper
from models.belief import Belief
from models.catalogue import Catalogue, Hold

MODES = 6  # the likeliest poses, whose grasps are the candidates
SAMPLES = 96
VAGUE = 20.0  # the κ of a yaw that is known to about 13°
# How far off a grasp may be and still hold: along it, across it, in height, and in angle.
LEEWAY = (0.012, 0.008, 0.012, math.radians(15))
FAILED = 0.5  # what is left of a grasp's chance each time it fails, for the object may have moved
FAILED_THERE = 0.2  # and of any grasp's at a place where one failed
FIRST_CHOICE = 0.003  # chance that a grasp must gain over one that was ranked just above it


@dataclass(frozen=True, eq=False)
class Plan:
    grasp: Grasp
    success: float
    hold: Hold | None = None  # the affordance that it is, unless it was found in the view


@dataclass(frozen=True, eq=False)
class Situation:
    """What changes an object's affordances: the paper's section 5."""

    gripper: Gripper
    points: Array  # of the thing
    obstacles: Array
    failures: Sequence[Plan] = ()

    def fit(self, hold: Hold, place: complex, yaw: float) -> Grasp | None:
        """A grasp of the object at a pose, or None if anything is in the hand's way."""
        model = hold.model
        spot = place + complex(math.cos(yaw), math.sin(yaw)) * hold.offset
        feature = Feature(spot.real, spot.imag, model.height, yaw + hold.angle, model.width)
        # Trials have shown whether the object itself leaves room.
        points = self.obstacles if model.trials else np.concatenate([self.obstacles, self.points])
        opening = opening_for(feature, points, self.gripper)
        if opening is None or model.width > self.gripper.opening - SLACK / 2:
            return None
        return Grasp(feature, min(opening, model.opening))

    def discount(self, hold: Hold, grasp: Grasp) -> float:
        there = sum(alike(grasp.feature, plan.grasp.feature) for plan in self.failures)
        return FAILED ** sum(plan.hold is hold for plan in self.failures) * FAILED_THERE**there


def grasp_posterior(belief: Belief, situation: Situation, rng: np.random.Generator) -> list[Plan]:
    """The grasps of the likeliest poses that nothing blocks, the likeliest to hold first."""
    modes = belief.modes[np.argsort(-belief.modes.mass, kind="stable")[:MODES]]
    modes = modes[modes.mass > 0.01 * modes.mass[0]]
    # Where a mode's yaw is vague, one grasp cannot serve all of it.
    vague = modes[abs(modes.pull) < VAGUE]
    spread = np.exp(1j * np.minimum(1.0, 1 / np.sqrt(abs(vague.pull) + 1e-9)))
    pulls = np.where(vague.pull == 0, 1e-9, vague.pull)
    modes += replace(vague, pull=pulls * spread) + replace(vague, pull=pulls / spread)
    ranked = [
        (rank, hold, grasp)
        for row, place, yaw in zip(modes.row, *modes.peaks(), strict=True)
        for rank, (hold, grasp) in enumerate(_fitted(belief, situation, row, place, yaw))
    ]
    chances = success_of([grasp for *_, grasp in ranked], belief, rng)
    plans = [
        (
            FIRST_CHOICE * rank,
            Plan(grasp, min(chance, hold.chance) * situation.discount(hold, grasp), hold),
        )
        for (rank, hold, grasp), chance in zip(ranked, chances.tolist(), strict=True)
    ]
    return [plan for _, plan in sorted(plans, key=lambda pair: pair[0] - pair[1].success)]


def sampled_grasp(belief: Belief, situation: Situation, rng: np.random.Generator) -> Plan | None:
    """Algorithm 1, line 7: the grasp of a pose drawn from the posterior, if none failed there."""
    rows, places, yaws = belief.modes.sample(rng, SAMPLES)
    for index in rng.permutation(SAMPLES):
        for hold, grasp in _fitted(belief, situation, rows[index], places[index], yaws[index]):
            if situation.discount(hold, grasp) > FAILED_THERE:
                return Plan(grasp, float(success_of([grasp], belief, rng)[0]), hold)
    return None


def success_of(grasps: Sequence[Grasp], belief: Belief, rng: np.random.Generator) -> Array:
    """The chance that each grasp is, in the true object's frame, one that holds."""
    rows, places, yaws = belief.modes.sample(rng, SAMPLES)
    features = [grasp.feature for grasp in grasps]
    spots = np.array([complex(f.x, f.y) for f in features])[:, None]
    heights, angles = np.array([(f.z, f.theta) for f in features]).reshape(-1, 2).T[..., None]
    total = np.zeros(len(grasps))
    for row in np.unique(rows):
        mine = rows == row
        local = (spots - places[mine]) * np.exp(-1j * yaws[mine])
        total += _holds(belief.catalogue, row, local, heights, angles - yaws[mine]).sum(axis=1)
    return total / SAMPLES


def _holds(catalogue: Catalogue, row: int, spots: Array, heights: Array, angles: Array) -> Array:
    best = np.zeros(spots.shape)
    for hold in catalogue.holds[row]:
        order, pivot = catalogue.symmetry[row], catalogue.pivots[row]
        for flip in (0, math.pi):
            turn = angles - hold.angle + flip  # of the object, to bring the two grasps into line
            turn = turn - wrap(turn, 2 * math.pi / order) if order else turn
            miss = (spots - pivot) * np.exp(-1j * turn) + pivot - hold.offset
            miss *= np.exp(-1j * hold.angle)
            near = (abs(miss.real) < LEEWAY[0]) & (abs(miss.imag) < LEEWAY[1])
            near &= abs(heights - hold.model.height) < LEEWAY[2]
            near &= abs(wrap(angles - turn - hold.angle, math.pi)) < LEEWAY[3]
            best = np.maximum(best, near * hold.chance)
    return best


def _fitted(
    belief: Belief, situation: Situation, row: int, place: complex, yaw: float
) -> Iterator[tuple[Hold, Grasp]]:
    """A pose's grasps that fit. A round object's may be turned about it until they do."""
    catalogue = belief.catalogue
    for hold in catalogue.holds[row]:
        order, pivot = catalogue.symmetry[row] or 8, catalogue.pivots[row]
        for turned in yaw + 2 * math.pi * np.arange(order) / order:
            moved = place + pivot * (np.exp(1j * yaw) - np.exp(1j * turned))
            if grasp := situation.fit(hold, moved, float(turned)):
                yield hold, grasp
                if situation.discount(hold, grasp) > FAILED_THERE:
                    break
