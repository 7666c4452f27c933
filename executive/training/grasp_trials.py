"""Finding which grasps hold, by trying them through the robot's own perception."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from py_trees.common import Status
from py_trees.composites import Sequence as InOrder

from controllers.features import Feature
from controllers.geometry import Array, wrap
from controllers.grasps import Grasp, antipodal_grasps, opening_for
from controllers.guide import Guide
from controllers.robot import Robot
from controllers.vision import Sighting
from executive.loop import Executive
from executive.nodes.leaves import Search, Track
from executive.nodes.schema import Schema
from executive.scope import Scope
from models.fitting import short
from models.library import Library
from models.objects import GraspModel, Rest, carry_over

CANDIDATES = 48
JITTER = (0.002, math.radians(3))  # added to perception's own errors
HEAVY = 4.0  # times its weight: a grasp with strength to spare is sought first
WEAKER = 0.8  # the cost of trying a grasp again with half the load
PROOFS = ((6, 3, 3, 3), (4, 2), (3,))  # successes that prove each grasp wanted of a rest
BUDGETS = (55, 28, 10)  # trials. Both are for the upright rest, a common one, and a rare one
RARE = 0.03  # share of the prior below which a rest is rare
NEARBY = 0.025  # m within which one grasp's result says something of another's
LONGEST_TRIAL = 12.0  # s

# Presents the object somewhere with a load, and gives where the robot believes its frame to be.
Perceive = Callable[[float], tuple[Sighting, complex, float] | None]


@dataclass(frozen=True)
class Outcome:
    """By the robot's own account."""

    lifted: bool = False
    width: float | None = None  # between the fingers, if they gripped


class GraspTrials:
    def __init__(
        self, robot: Robot, library: Library, perceive: Perceive, rng: np.random.Generator
    ) -> None:
        self._robot, self._perceive, self._rng = robot, perceive, rng
        with library.in_use():
            self._touch = Schema("touch")
        steps = [Search("grasp", goal=[0, 0, 0, 0]), self._touch, Track("lift"), Track("load")]
        self._root = InOrder("trial", True, steps)

    def find(self, points: Array, rest: Rest, earlier: Sequence[Rest]) -> list[GraspModel]:
        """The grasps that held, the best first. Those of earlier rests are among the candidates."""
        left, tried = self._candidates(points, rest, earlier), list[GraspModel]()
        if strongest := max((g.load for other in earlier for g in other.grasps), default=None):
            left = {_with_load(grasp, strongest): cost for grasp, cost in left.items()}
        importance = (1 + (rest.share < RARE)) * bool(earlier)
        proofs, budget = list(PROOFS[importance]), BUDGETS[importance] * (1 + rest.share)
        while left and proofs and budget > 0:
            grasp = min(left, key=lambda g: left[g] + _sameness(g, tried))
            cost = left.pop(grasp)
            result, last = self._prove(grasp, proofs[0])
            budget -= result.trials * (1 + (len(proofs) < len(PROOFS[importance])))
            if result.successes == result.trials:
                proofs.pop(0)
                left = {_with_load(g, min(g.load, 2 * grasp.load)): c for g, c in left.items()}
            elif last.width is not None and grasp.load > 1:
                left[_with_load(grasp, grasp.load / 2)] = cost + WEAKER
            tried.append(result)
        held = [grasp for grasp in tried if grasp.successes > 1]
        return sorted(held, key=lambda g: (g.successes < g.trials, -g.load, -g.chance))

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

    def _prove(self, grasp: GraspModel, proof: int) -> tuple[GraspModel, Outcome]:
        """Try it until it has held often enough, or once has not."""
        outcomes = [self._try(grasp)]
        while outcomes[-1].lifted and len(outcomes) < proof:
            outcomes.append(self._try(grasp))
        widths = [o.width for o in outcomes if o.lifted and o.width is not None]
        felt = short(min(widths), max(widths)) if widths else None
        found = {"felt": felt, "trials": len(outcomes), "successes": len(widths)}
        return grasp.model_copy(update=found), outcomes[-1]

    def _try(self, grasp: GraspModel) -> Outcome:
        if (perceived := self._perceive(grasp.load)) is None:
            return Outcome()
        sighting, place, yaw = perceived
        slip, turn = JITTER[0] * complex(*self._rng.normal(size=2)), self._rng.normal(0, JITTER[1])
        spot = place + cmath.rect(1, yaw) * complex(*grasp.offset) + slip
        feature = Feature(spot.real, spot.imag, grasp.height, yaw + grasp.angle + turn, grasp.width)
        with Scope().entered():
            executive = Executive(self._root, self._robot, int(self._rng.integers(2**32)))
        senses = executive.runtime.senses
        senses.attended, senses.guide = sighting, Guide(parent=Grasp(feature, grasp.opening))
        ends, width = senses.time + LONGEST_TRIAL, None
        while executive.tick() is Status.RUNNING and senses.time < ends:
            if width is None and self._touch.status is Status.SUCCESS:
                width = senses.reading.opening
        return Outcome(self._root.status is Status.SUCCESS, width)


def _model(grasp: Grasp) -> GraspModel:
    f = grasp.feature
    height, angle, width, opening = short(f.z, f.theta, f.scale, grasp.opening)
    return GraspModel(
        offset=short(f.x, f.y), height=height, angle=angle, width=width, opening=opening, load=HEAVY
    )


def _with_load(grasp: GraspModel, load: float) -> GraspModel:
    return grasp.model_copy(update={"load": load})


def _sameness(grasp: GraspModel, tried: Sequence[GraspModel]) -> float:
    """A cost for being like a grasp already tried, above all one that failed."""
    cost = 0.0
    for other in tried:
        apart = math.hypot(math.dist(grasp.offset, other.offset), (grasp.height - other.height) / 2)
        apart /= NEARBY
        askew = wrap(grasp.angle - other.angle, math.pi) / math.radians(40)
        if other.successes:  # a proven grasp needs no twin, but a near miss is worth refining
            weight = 0.7 if other.successes == other.trials else -0.3
        else:
            weight = 2.5 if other.load <= grasp.load else 0.0
        cost += weight * math.exp(-(apart**2) / 2) * (1 + math.exp(-(askew**2) / 2)) / 2
    return cost
