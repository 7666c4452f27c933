"""The signal of inspection: the sides of a held object that the camera has yet to see."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from controllers.cues import Held
from controllers.geometry import bearing, length
from controllers.senses import Senses
from controllers.signals.base import Absent, Measurement
from controllers.signals.hand import LEVER, HandGoal, HandPose, hand_error
from controllers.signals.visual import image_position

SWEEP = np.radians([-85.0, -42.5, 0.0, 42.5, 85.0])  # turns of the wrist at which to look
ARRIVED = 0.015  # m of hand and gaze error within which a side counts as seen
LEGIBLE = 0.7  # m from the camera, beyond which a held object is too small to inspect


@dataclass(frozen=True)
class Sides(HandPose):
    """Turns the wrist from side to side, moving on only when the camera has the object in view."""

    environmental = True
    effector = "arm+head"
    tolerance = 0.005
    settable = False

    def aim(self, senses: Senses, reference: Any) -> list[HandGoal]:
        x, y, z = senses.hand_position.tolist()
        home = senses.body.home_hand
        ahead = math.atan2(y, x) + bearing(home[:3, 0]) - bearing(home[:3, 3])
        return [HandGoal((x, y, z), ahead + turn) for turn in SWEEP]

    def measure(self, senses: Senses, reference: list[HandGoal]) -> Measurement | Absent:
        if not senses.gripping:
            return Absent("the hand is empty")
        if length(senses.hand_position - senses.body.head.position) > LEGIBLE:
            return Absent("the hand is too far from the camera")
        hand, gaze = hand_error(senses, reference[0]), image_position(senses, senses.hand_position)
        value = np.concatenate([hand.value, LEVER * gaze.value])
        seen = False
        if length(value) < ARRIVED and (sighting := senses.vision.sight(Held())):
            if sighting.blob is None:
                return Absent("the held object is not in view")
            seen = sighting.time == senses.time or len(reference) == 1
        done = seen and len(reference) == 1
        if seen and not done:
            reference.pop(0)
        jacobian = np.concatenate([hand.jacobian, LEVER * gaze.jacobian])
        return Measurement(value, jacobian, provisional=not done, speed=hand.speed)
