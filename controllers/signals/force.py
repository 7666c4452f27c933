"""Signals from the fingertips."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from controllers.geometry import length
from controllers.robot import GRIPPER, Reading
from controllers.senses import GRAZE, Senses
from controllers.signals.base import Absent, Measurement, Signal, numbers, selector
from controllers.signals.hand import LIFT

ALOFT = 0.92  # share of a full lift from which an object counts as carried
STEADY_TIME = 0.4  # s that a load must stay the same, since a slipping one changes
STEADY_OPENING = 0.0005  # m
STEADY_PULL = 0.5  # N by which its pull may vary; one that swings may yet work loose
LONGEST_SWING = 1.0  # s; by then it may have slid down, and hang lower than it was seen to
HEAVIEST_LEAN = 1.0  # N pushing up on the hand that shows its load to rest on something


@dataclass(frozen=True)
class GripForce(Signal):
    """The force on the pads. The reference is in newtons, by default the gripper's firm grip."""

    environmental = True
    effector = "gripper"
    tolerance = 3.0
    speed = 200.0
    unit = ("N", 1.0)

    def aim(self, senses: Senses, reference: Any) -> Any:
        force = senses.body.gripper.force if reference is None else reference
        return numbers(force, (1,), "a force in newtons")

    def measure(self, senses: Senses, reference: Any) -> Measurement | Absent:
        if not senses.gripping:
            return Absent("the fingers feel nothing between them")
        jacobian = -senses.body.gripper.stiffness * selector(senses, GRIPPER)
        return Measurement(sum(senses.reading.fingertips) / 2 - reference, jacobian)


@dataclass
class _Steadiness:
    force: Any
    reading: Reading  # since which the load has stayed the same
    aloft: float  # since when it has hung clear of the table
    proven: bool = False  # it has been steady, so the lift is over


@dataclass(frozen=True)
class Load(GripForce):
    """The grip on something that hangs, steady, from the raised hand: a lift confirmed by touch."""

    def aim(self, senses: Senses, reference: Any) -> _Steadiness:
        return _Steadiness(super().aim(senses, reference), senses.reading, senses.time)

    def measure(self, senses: Senses, reference: _Steadiness) -> Measurement | Absent:
        now, then = senses.reading, reference.reading
        reference.proven &= senses.gripping
        grip = super().measure(senses, reference.force)
        height = senses.hand_position[2] - senses.body.table_height - senses.overhang
        if isinstance(grip, Absent) or height < ALOFT * LIFT or now.contact[2] > HEAVIEST_LEAN:
            reference.reading, reference.aloft = now, now.time
            low = Absent("what the fingers hold is not clear of the table")
            return grip if isinstance(grip, Absent) else low
        if now.elsewhere > GRAZE or (senses.leaned and not reference.proven):
            return Absent("what the fingers hold has swung against the hand")
        slipping = abs(now.opening - then.opening) > STEADY_OPENING
        if slipping or length(now.contact - then.contact) > STEADY_PULL:
            reference.reading = now
        settling = now.time - reference.reading.time < STEADY_TIME
        if not reference.proven and reference.reading.time - reference.aloft > LONGEST_SWING:
            return Absent("what the fingers hold keeps swinging or slipping")
        reference.proven |= not settling
        return Measurement(grip.value, grip.jacobian, provisional=settling)


@dataclass(frozen=True)
class Support(Signal):
    """The upward force on a gripped object from what it rests on, in newtons (by default 6)."""

    environmental = True
    effector = "arm"
    tolerance = 5.5
    speed = 400.0
    unit = ("N", 1.0)
    stiffness = 20000.0  # N/m, roughly, of the pads in shear; feedback makes up the rest

    def aim(self, senses: Senses, reference: Any) -> Any:
        return numbers(6.0 if reference is None else reference, (1,), "a force in newtons")

    def measure(self, senses: Senses, reference: Any) -> Measurement | Absent:
        if not senses.gripping:
            return Absent("the hand is empty")
        if senses.reading.contact[2] < HEAVIEST_LEAN / 2:
            return Absent("nothing supports what the hand holds")
        # The other five rows keep the hand from sliding or tipping as it presses.
        value = np.zeros(6)
        value[2] = senses.reading.contact[2] - reference[0]
        return Measurement(value, -self.stiffness * senses.hand[1])
