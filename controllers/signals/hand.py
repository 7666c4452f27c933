"""Signals of the hand's pose. The hand works pointing down."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from controllers.geometry import bearing, length, rotation, wrap
from controllers.robot import GRIPPER
from controllers.senses import Senses
from controllers.signals.base import Absent, Measurement, Signal, numbers, selector

LEVER = 0.1  # m: an angle counts as the arc that it sweeps at this radius
FUNNEL = (0.003, 0.025)  # m of misalignment at which an approach is fully down and fully up
CLIMB_FIRST = (0.01, 0.04)  # m below its path at which the hand slows and stops going sideways
LIFT = 0.14  # m between the table and the lowest that a lifted object could hang
CARRY_SPEED, LANDING_SPEED = 0.35, 0.04  # m/s
BRAKING = 6.0  # m/s of speed for each metre left above an expected contact
TOUCHDOWN = 2.0  # N


@dataclass(frozen=True)
class HandGoal:
    position: tuple[float, float, float]  # of the fingertips
    yaw: float | None = None  # the axis across which the fingers close; None leaves the wrist
    opening: float | None = None
    over: float | None = None  # travel at this height, and come straight down on the goal
    contact: float | None = None  # a height at which something should stop it, so land gently
    deep_enough: float = -math.inf  # a height below which being stopped counts as arriving
    directed: bool = False  # whether half a turn matters, as it does with something in hand


@dataclass(frozen=True)
class HandPosition(Signal):
    """The fingertips' position. The reference is x, y, z, by default where they are."""

    environmental = False
    effector = "arm"
    tolerance = 0.002
    speed = 0.6
    layout = "place"

    def aim(self, senses: Senses, reference: Any) -> Any:
        given = senses.hand_position if reference is None else reference
        return numbers(given, (3,), "a point x, y, z")

    def measure(self, senses: Senses, reference: Any) -> Measurement | Absent:
        return Measurement(senses.hand_position - reference, senses.hand[1][:3])


@dataclass(frozen=True)
class HandPose(HandPosition):
    """The pose of the hand, pointing down. The reference is x, y, z and perhaps yaw in degrees."""

    def aim(self, senses: Senses, reference: Any) -> Any:
        if isinstance(reference, HandGoal):
            return reference
        given = senses.hand_position if reference is None else reference
        x, y, z, *yaw = numbers(given, (3, 4), "x, y, z or x, y, z, yaw").tolist()
        return HandGoal((x, y, z), math.radians(yaw[0]) if yaw else None)

    def measure(self, senses: Senses, reference: Any) -> Measurement | Absent:
        return hand_error(senses, reference)


@dataclass(frozen=True)
class Withdrawal(HandPose):
    """The hand's way home: up, clear of what is under it, and out of the camera's view."""

    tolerance = 0.02
    settable = False

    def aim(self, senses: Senses, reference: Any) -> HandGoal:
        home = senses.body.home_hand
        x, y, z = home[:3, 3].tolist()
        return HandGoal((x, y, z), bearing(home[:3, 0]), over=z)


@dataclass(frozen=True)
class Lift(HandPose):
    """The height that takes a gripped object well clear of the table. It needs a grip."""

    tolerance = 0.005
    settable = False

    def aim(self, senses: Senses, reference: Any) -> HandGoal:
        x, y, z = senses.hand_position.tolist()
        nearest, farthest = senses.body.reach
        # A raised hand cannot stay as far out as one on the table.
        inward = min(1.0, (farthest - 0.15 * (farthest - nearest)) / math.hypot(x, y))
        height = max(z, senses.body.table_height + senses.overhang + LIFT)
        return HandGoal((x * inward, y * inward, height), over=height)

    def measure(self, senses: Senses, reference: Any) -> Measurement | Absent:
        return hand_error(senses, reference) if senses.gripping else Absent("the hand is empty")


def hand_error(senses: Senses, goal: HandGoal) -> Measurement:
    """Rows for position, orientation and, if the goal has one, opening: all in metres."""
    pose, jacobian = senses.hand
    position, target = pose[:3, 3], np.array(goal.position)
    here, there = bearing(position), bearing(target)
    swing = here - there

    # Yaw is reckoned from the arm's own direction, so that the wrist never winds to a limit.
    home = senses.body.home_hand
    neutral = bearing(home[:3, 0]) - bearing(home[:3, 3])
    turn = swing
    if goal.yaw is not None:
        twist = wrap(bearing(pose[:3, 0]) - here - neutral)
        turn += twist - wrap(goal.yaw - there - neutral, math.pi * (1 + goal.directed))
    value = np.empty(6)
    value[:3] = position - target
    value[3:] = LEVER * pose[1, 2], -LEVER * pose[0, 2], LEVER * turn
    rows = jacobian * np.array([[1], [1], [1], [LEVER], [LEVER], [LEVER]])
    if goal.opening is not None:
        value = np.append(value, senses.reading.positions[GRIPPER] - goal.opening)
        rows = np.concatenate([rows, selector(senses, GRIPPER)])

    if goal.over is not None:
        radius = length(position[:2])
        value[:2] = rotation(here) @ (radius - length(target[:2]), radius * swing)  # round the base
        misalignment = length(value[:2]) + length(value[3:]) / 2
        value[2] -= max(0.0, goal.over - target[2]) * _ramp(misalignment, FUNNEL)
        value[[0, 1, 5]] *= 1 - _ramp(-value[2], CLIMB_FIRST)
    speed = CARRY_SPEED if senses.gripping else None
    if goal.contact is not None and value[2] > 0:
        speed = min(CARRY_SPEED, max(LANDING_SPEED, BRAKING * (position[2] - goal.contact - 0.005)))
    stopped = position[2] < goal.deep_enough and senses.reading.contact[2] > TOUCHDOWN
    if stopped and value[2] > 0 and length(value[:2]) < FUNNEL[1]:
        value[:] = 0.0
    return Measurement(value, rows, speed=speed)


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return min(1.0, max(0.0, (value - ends[0]) / (ends[1] - ends[0])))
