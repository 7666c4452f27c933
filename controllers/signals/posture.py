"""Signals of the robot's own joints."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from controllers.geometry import Array
from controllers.robot import ARM, GRIPPER
from controllers.senses import Senses
from controllers.signals.base import Measurement, Signal, numbers, selector

RELEASE = 0.008  # m by which each finger opens to let go


@dataclass(frozen=True)
class Posture(Signal):
    """The arm's joint angles. The reference is one angle per joint in degrees, by default home."""

    environmental = False
    effector = "arm"
    tolerance = 0.01
    speed = 2.0
    unit = ("°", math.degrees(1))
    layout = "joints"

    def aim(self, senses: Senses, reference: Any) -> Array:
        home = senses.body.home[ARM]
        if reference is None:
            return home
        return np.radians(numbers(reference, (len(home),), f"{len(home)} joint angles"))

    def measure(self, senses: Senses, reference: Array) -> Measurement:
        return Measurement(senses.reading.positions[ARM] - reference, selector(senses, ARM))


@dataclass(frozen=True)
class Opening(Signal):
    """The gripper's opening. The reference is a width, by default the widest.

    Closing ends early on a firm grip, so that it does not crush what is between the fingers.
    """

    environmental = False
    effector = "gripper"
    tolerance = 0.001
    speed = 0.15

    def aim(self, senses: Senses, reference: Any) -> Array:
        width = senses.body.gripper.opening if reference is None else reference
        return numbers(width, (1,), "a width in metres")

    def measure(self, senses: Senses, reference: Array) -> Measurement:
        excess = senses.reading.positions[GRIPPER] - reference
        firm = min(senses.reading.fingertips) > senses.body.gripper.force
        return Measurement(np.minimum(excess, 0) if firm else excess, selector(senses, GRIPPER))


@dataclass(frozen=True)
class Loosening(Opening):
    """An opening just wide enough to let go, which needs little room in a container."""

    settable = False

    def aim(self, senses: Senses, reference: Any) -> Array:
        return np.array([min(senses.body.gripper.opening, senses.reading.opening + 2 * RELEASE)])
