"""Signals from the camera."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from controllers.cues import Cue
from controllers.features import Feature
from controllers.geometry import Array
from controllers.robot import HEAD
from controllers.senses import Senses
from controllers.signals.base import Absent, Measurement, Signal, numbers, selector
from controllers.signals.hand import HandGoal, HandPose, hand_error


@dataclass(frozen=True)
class Gaze(Signal):
    """The image position of a point that the robot imagines. The reference is x, y and perhaps z.

    An image position is the angle right of and below the image's centre, measured along the
    head's own axes so that it stays defined for a point far out of view.
    """

    environmental = False
    effector = "head"
    tolerance = math.radians(1.5)
    speed = 3.0
    unit = ("°", math.degrees(1))

    def aim(self, senses: Senses, reference: Any) -> Array:
        if isinstance(reference, Feature):
            return reference.position
        point = numbers(reference, (2, 3), "a point x, y or x, y, z")
        return np.append(point, senses.body.table_height)[:3]

    def measure(self, senses: Senses, reference: Array) -> Measurement | Absent:
        return image_position(senses, reference)


@dataclass(frozen=True)
class ImagePosition(Gaze):
    """The image position of a cue. Where it converges, the cue's feature has been measured."""

    cue: Cue
    environmental = True
    settable = False

    def aim(self, senses: Senses, reference: Any) -> Any:
        return None

    def measure(self, senses: Senses, reference: Any) -> Measurement | Absent:
        sighting = senses.vision.sight(self.cue)
        if sighting is None:
            return Measurement(np.zeros(2), selector(senses, HEAD), provisional=True)
        if sighting.blob is None:
            return Absent(f"no {self.cue} in view")
        if sighting.final:
            senses.attended = sighting
        return image_position(senses, sighting.blob.centre, provisional=not sighting.final)


@dataclass(frozen=True)
class SpatialFeature(HandPose):
    """The hand's pose relative to a cue's 3-D feature (x, y, z, θ, scale), measured from depth.

    The reference is the height to keep above the feature, by default 15 cm.
    """

    cue: Cue
    environmental = True
    tolerance = 0.01

    def aim(self, senses: Senses, reference: Any) -> Array:
        return numbers(0.15 if reference is None else reference, (1,), "a height in metres")

    def measure(self, senses: Senses, reference: Any) -> Measurement | Absent:
        sighting = senses.vision.sight(self.cue)
        if sighting is None:
            return Measurement(np.zeros(6), senses.hand[1], provisional=True)
        if sighting.blob is None:
            return Absent(f"no {self.cue} in view")
        senses.attended, feature = sighting, sighting.blob.feature
        elongated = feature.scale > 1.3 * feature.breadth  # else noise would spin the hand
        position = (feature.x, feature.y, feature.z + float(reference[0]))
        return hand_error(senses, HandGoal(position, feature.theta if elongated else None))


def image_position(senses: Senses, point: Array, provisional: bool = False) -> Measurement:
    pan, tilt = senses.body.head.angles_to(point)
    shrink = np.array([max(math.cos(tilt), 0.1), 1.0])  # panning moves less of a steep view
    offset = (senses.reading.positions[HEAD] - (pan, tilt)) * shrink
    return Measurement(offset, selector(senses, HEAD) * shrink[:, None], provisional)
