"""Task spaces in which a SEARCH draws its goals u, so that they mean the same on any robot."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from controllers.geometry import Array, rotation
from controllers.grasps import FLOOR, SHALLOWEST, Grasp, untried_grasp
from controllers.landings import Landing
from controllers.robot import HEAD
from controllers.senses import Senses
from controllers.signals.base import Absent, Signal
from controllers.signals.hand import HandGoal, HandPose
from controllers.signals.posture import Opening
from controllers.signals.visual import Gaze
from controllers.vision import BLIND

HOVER = 0.05  # m at which the hand travels above what it has seen


class Space(ABC):
    """The goals of one kind of SEARCH. By default they fill the box from `low` to `high`."""

    name: ClassVar[str]
    signal: ClassVar[Signal]  # what is driven to a goal
    effector: ClassVar[str | None] = None  # if not the signal's own
    axes: ClassVar[tuple[str, ...]]
    low: ClassVar[tuple[float, ...]]
    high: ClassVar[tuple[float, ...]]
    grain: ClassVar[tuple[float, ...]]  # goals nearer than this find the same things
    budget: ClassVar[int]  # goals that one search may draw
    dwell: ClassVar[float] = 0.0  # s to stay at a goal, for a stimulus to show
    exhausted: ClassVar[str]  # what it means to have run out of goals

    def uniform(self, senses: Senses, rng: np.random.Generator, count: int) -> Array:
        return rng.uniform(self.low, self.high, (count, len(self.axes)))

    def parent(self, senses: Senses) -> Any:
        """What goals are relative to, if anything; `Absent` if that is needed and missing."""
        return None

    @abstractmethod
    def reference(self, goal: Array, parent: Any, senses: Senses) -> Any:
        """The signal's reference for a goal that is about to be pursued."""

    def hindrance(self, senses: Senses) -> str | None:
        """Why a stimulus would not show now, if it would not. A SEARCH waits for that to pass."""
        return None

    def covers(self, goal: Array, others: Array, senses: Senses) -> Array:
        """Which other goals need no visit after this one."""
        return (((others - goal) / self.grain) ** 2).sum(axis=1) < 1

    def outcome(self, goal: Array | None, senses: Senses) -> Array | None:
        """Where the effector is, now that a TRACK has converged after a search for `goal`."""
        return goal


class GazePoint(Space):
    """A point of the table's plane to look at. Uniform means uniform in pan and tilt."""

    name = "gaze"
    signal = Gaze()
    axes = ("x (m)", "y (m)")
    grain = (0.1, 0.1)
    budget = 30
    dwell = 0.2
    exhausted = "looked all over the table"
    shallowest = math.radians(25)  # a lower tilt looks beyond any table
    central = 0.85  # the share of a view in which nothing is missed

    def uniform(self, senses: Senses, rng: np.random.Generator, count: int) -> Array:
        body = senses.body
        low = np.maximum(body.lower[HEAD], (-math.inf, self.shallowest))
        return self._points(rng.uniform(low, body.upper[HEAD], (count, 2)), senses)

    def reference(self, goal: Array, parent: Any, senses: Senses) -> Array:
        body = senses.body
        point = np.append(goal, body.table_height)
        angles = body.head.angles_to(point)
        inset = 0.01 * (body.upper[HEAD] - body.lower[HEAD])
        within = np.clip(angles, body.lower[HEAD] + inset, body.upper[HEAD] - inset)
        seen = body.head.sees(within[0], within[1], point[None])[0]
        return self._points(within[None], senses)[0] if seen else goal

    def hindrance(self, senses: Senses) -> str | None:
        return BLIND if senses.vision.blind else None

    def covers(self, goal: Array, others: Array, senses: Senses) -> Array:
        head, height = senses.body.head, senses.body.table_height
        points = np.column_stack([others, np.full(len(others), height)])
        return head.sees(*head.angles_to(np.append(goal, height)), points, self.central)

    def outcome(self, goal: Array | None, senses: Senses) -> Array:
        return self._points(senses.reading.positions[None, HEAD], senses)[0]

    def _points(self, angles: Array, senses: Senses) -> Array:
        return senses.body.head.gaze_on(senses.body.table_height, *angles.T)


class Width(Space):
    """An opening to close the fingers to. Closing sweeps every wider one on the way."""

    name = "opening"
    signal = Opening()
    axes = ("opening (m)",)
    grain = (0.005,)
    budget = 3
    exhausted = "closed the fingers on nothing"

    def uniform(self, senses: Senses, rng: np.random.Generator, count: int) -> Array:
        return rng.uniform(0, senses.body.gripper.opening, (count, 1))

    def reference(self, goal: Array, parent: Any, senses: Senses) -> Array:
        return np.maximum(goal - self.grain, -self.grain[0] / 2)  # press a little, to feel it

    def covers(self, goal: Array, others: Array, senses: Senses) -> Array:
        return others[:, 0] >= goal[0] - self.grain[0] / 2

    def outcome(self, goal: Array | None, senses: Senses) -> Array:
        return np.array([senses.reading.opening])


class GraspOffset(Space):
    """The hand's offset from the best antipodal feature of what the head has just measured."""

    name = "grasp"
    signal = HandPose()
    effector = "arm+gripper"
    axes = ("along (widths)", "across (widths)", "up (m)", "turn (rad)")
    low = (-0.4, -0.3, -0.012, -0.5)
    high = (0.4, 0.3, 0.012, 0.5)
    grain = (0.3, 0.2, 0.01, 0.35)
    budget = 4
    exhausted = "no grasp held"
    freshness = 0.3  # s for which a view is good to reach by

    def parent(self, senses: Senses) -> Grasp | Absent:
        sighting = senses.attended
        if not (sighting and sighting.blob) or senses.time - sighting.time > self.freshness:
            return Absent("there is no fresh view of anything to grasp")
        thing = sighting.blob.whole
        if thing.behind_robot:
            return Absent("the arm hides the object")
        if isinstance(senses.guide.parent, Grasp):
            return senses.guide.parent
        grasp = untried_grasp(thing.points, senses.points_around(thing), senses.grasps, senses.body)
        size = f"{thing.feature.scale * 100:.0f} x {thing.feature.breadth * 100:.0f} cm"
        return grasp or Absent(f"the gripper fits no part of the {size} object")

    def reference(self, goal: Array, parent: Grasp, senses: Senses) -> HandGoal:
        assert senses.attended and senses.attended.blob
        feature, thing = parent.feature, senses.attended.blob.whole
        x, y = (feature.position[:2] + rotation(feature.theta) @ goal[:2] * feature.scale).tolist()
        z = max(feature.z + float(goal[2]), senses.body.table_height + FLOOR)
        top = senses.points_around(thing)[:, 2].max(initial=max(z, thing.feature.z))
        senses.reach_for(thing, replace(feature, z=z))
        yaw, deep_enough = feature.theta + float(goal[3]), thing.feature.z - 1.5 * SHALLOWEST
        return HandGoal((x, y, z), yaw, parent.opening, top + HOVER, deep_enough=deep_enough)


class Setdown(Space):
    """A spot to lower a held object on to. The hand goes down until something stops it."""

    name = "setdown"
    signal = HandPose()
    axes = ("x (m)", "y (m)")
    grain = (0.08, 0.08)
    budget = 2
    exhausted = "found nothing to set the object on"

    def uniform(self, senses: Senses, rng: np.random.Generator, count: int) -> Array:
        nearest, farthest = senses.body.reach
        inset = (farthest - nearest) / 4
        radius = rng.uniform(nearest + inset, farthest - inset, count)
        heading = rng.uniform(-1, 1, count)
        return (radius * (np.cos(heading), np.sin(heading))).T

    def parent(self, senses: Senses) -> Landing | Absent:
        if not senses.gripping:
            return Absent("the hand is empty")
        if isinstance(senses.guide.parent, Landing):
            return senses.guide.parent
        return Landing(None, senses.body.table_height)

    def reference(self, goal: Array, parent: Landing, senses: Senses) -> HandGoal:
        x, y = goal.tolist()
        lowest = senses.body.table_height - FLOOR  # so that it cannot arrive without touching
        tallest = senses.guide.obstacles[:, 2].max(initial=parent.height)
        over = float(tallest) + senses.overhang + HOVER
        contact = parent.height + senses.grip_height
        return HandGoal((x, y, lowest), parent.yaw, None, over, contact, math.inf, directed=True)


class Presentation(Space):
    """Where to hold an object up, as a share of the way from the hand's home to the camera."""

    name = "presentation"
    signal = HandPose()
    axes = ("towards the camera", "drop (m)")
    low = (0.0, 0.0)
    high = (0.45, 0.15)
    grain = (0.1, 0.05)
    budget = 6
    exhausted = "could not show the object to the camera"

    def parent(self, senses: Senses) -> Absent | None:
        return None if senses.gripping else Absent("the hand is empty")

    def reference(self, goal: Array, parent: Any, senses: Senses) -> HandGoal:
        home = senses.body.home_hand[:3, 3]
        x, y, z = (home + goal[0] * (senses.body.head.position - home)).tolist()
        return HandGoal((x, y, z - float(goal[1])))


SPACES: dict[str, Space] = {
    space.name: space for space in (GazePoint(), Width(), GraspOffset(), Setdown(), Presentation())
}
