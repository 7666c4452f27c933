"""Finding which grasps hold, by trying them through the robot's own perception."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from py_trees.common import Status
from py_trees.composites import Sequence as InOrder

from controllers.features import Feature
from controllers.geometry import Array, wrap
from controllers.grasps import Grasp, antipodal_grasps, opening_for
from controllers.guide import Guide
from controllers.robot import Robot
from executive.loop import Executive
from executive.nodes.leaves import Search, Track
from executive.nodes.schema import Schema
from executive.scope import Scope
from models.fitting import short
from models.library import Library
from models.objects import GraspModel, Rest, carry_over

CANDIDATES = 48
JITTER = (0.002, math.radians(3))  # added to perception's own errors
BURDENS = (4.0, 1.0)  # times its weight: a grasp with strength to spare is sought first
PROOF = (6, 3)  # successes that prove a rest's first grasp, and a later one
WANTED = (4, 2)  # proven grasps of the upright rest, and of another
BUDGET = (
    24,
    14,
)  # trials, for each unit of the rest's share and at the least; thrice if none holds
NEARBY = 0.025  # m within which one grasp's result says something of another's
LONGEST_TRIAL = 12.0  # s

# Presents the object somewhere with a load, and gives where the robot believes its frame to be.
Perceive = Callable[[float], tuple[complex, float] | None]


class GraspTrials:
    def __init__(
        self, robot: Robot, library: Library, perceive: Perceive, rng: np.random.Generator
    ) -> None:
        self._robot, self._perceive, self._rng = robot, perceive, rng
        self._trials = 0
        with library.in_use():
            reach = [Schema("search_track", signal="shape"), Search("grasp", goal=[0, 0, 0, 0])]
            self._touch, self._reach = Schema("touch"), reach[1]
            self._root = InOrder("trial", True, [*reach, self._touch, Track("lift"), Track("load")])

    def find(self, points: Array, rest: Rest, earlier: Sequence[Rest]) -> list[GraspModel]:
        """The grasps that held, the best first. Those of earlier rests are tried before others."""
        candidates = self._candidates(points, rest, earlier)
        budget = BUDGET[1] + BUDGET[0] * rest.share * (2 if not earlier else 1)
        wanted, held = WANTED[bool(earlier)], list[GraspModel]()
        for load in BURDENS:
            left, tried, self._trials = dict(candidates), list[GraspModel](), 0
            patience = 3 if load == BURDENS[-1] and not held else 1
            while left and sum(g.successes == g.trials for g in held) < wanted:
                if self._trials >= budget * (1 if any(g.chance > 0.9 for g in held) else patience):
                    break
                grasp = min(left, key=lambda g: left[g] + _sameness(g, tried))
                del left[grasp]
                tried.append(self._prove(grasp, load, PROOF[any(g.chance > 0.9 for g in held)]))
                held += tried[-1:] * (tried[-1].successes > 1)
            if any(grasp.successes == grasp.trials for grasp in held):
                break
        return sorted(held, key=lambda g: (-round(g.chance, 1), -g.load))

    def _candidates(
        self, points: Array, rest: Rest, earlier: Sequence[Rest]
    ) -> dict[GraspModel, float]:
        body = self._robot.body
        found = antipodal_grasps(points, np.empty((0, 3)), body.gripper, body.table_height)
        costs = {_model(grasp): grasp.cost for grasp in islice(found, CANDIDATES)}
        cheapest = min(costs.values(), default=0.0)
        for other in (other for other in earlier if other.grasps):
            if carried := carry_over(other.grasps[0], other, rest):
                feature = Feature(*carried.offset, carried.height, carried.angle, carried.width)
                if opening := opening_for(feature, points, body.gripper):
                    costs[_model(Grasp(feature, opening))] = cheapest + 0.3
        return costs

    def _prove(self, grasp: GraspModel, load: float, proof: int) -> GraspModel:
        """Try it until it has held often enough, or failed too often."""
        widths: list[float] = []
        trials = 0
        while len(widths) < proof and trials - len(widths) <= (len(widths) > 1) * (load == 1):
            trials += 1
            if (width := self._try(grasp, load)) is not None:
                widths.append(width)
        self._trials += trials
        felt = short(min(widths), max(widths)) if widths else None
        found = {"felt": felt, "trials": trials, "successes": len(widths), "load": load}
        return grasp.model_copy(update=found)

    def _try(self, grasp: GraspModel, load: float) -> float | None:
        """The width that the fingers felt, if by their own account they lifted the object."""
        if (pose := self._perceive(load)) is None:
            return None
        slip, turn = JITTER[0] * complex(*self._rng.normal(size=2)), self._rng.normal(0, JITTER[1])
        spot = pose[0] + cmath.rect(1, pose[1]) * complex(*grasp.offset) + slip
        feature = Feature(
            spot.real, spot.imag, grasp.height, pose[1] + grasp.angle + turn, grasp.width
        )
        with Scope().entered():
            executive = Executive(self._root, self._robot, int(self._rng.integers(2**32)))
        senses = executive.runtime.senses
        senses.guide = replace(Guide(), parent=Grasp(feature, grasp.opening))
        ends, width = senses.time + LONGEST_TRIAL, None
        while executive.tick() is Status.RUNNING and senses.time < ends:
            if width is None and self._touch.status is Status.SUCCESS:
                width = senses.reading.opening
        return width if self._root.status is Status.SUCCESS else None


def _model(grasp: Grasp) -> GraspModel:
    f = grasp.feature
    height, angle, width, opening = short(f.z, f.theta, f.scale, grasp.opening)
    return GraspModel(
        offset=short(f.x, f.y), height=height, angle=angle, width=width, opening=opening
    )


def _sameness(grasp: GraspModel, tried: Sequence[GraspModel]) -> float:
    """A cost for being like a grasp already tried, above all one that failed."""
    cost = 0.0
    for other in tried:
        apart = math.dist((*grasp.offset, grasp.height), (*other.offset, other.height)) / NEARBY
        askew = wrap(grasp.angle - other.angle, math.pi) / math.radians(40)
        weight = 0.7 if other.successes > 1 else 2.5
        cost += weight * math.exp(-(apart**2) / 2) * (1 + math.exp(-(askew**2) / 2)) / 2
    return cost
