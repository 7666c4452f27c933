"""The pan/tilt head and its optics."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from controllers.geometry import Array, wrap


@dataclass(frozen=True, eq=False)
class Head:
    """A camera that turns about its optical centre. Pan is leftwards, tilt downwards."""

    position: Array
    heading: float  # the direction that it faces at zero pan
    wide: float  # horizontal field of the wide view
    fovea: tuple[float, float]  # narrowest and widest field of the fovea
    resolution: tuple[int, int]  # width and height of either view, in pixels
    frame_period: float  # s

    def camera_to_world(self, pan: float, tilt: float) -> Array:
        """The camera's pose: x is right, y down and z forward."""
        cos, sin = math.cos(self.heading + pan), math.sin(self.heading + pan)
        level, dip = math.cos(tilt), math.sin(tilt)
        x, y, z = self.position
        return np.array(
            [
                [sin, -dip * cos, level * cos, x],
                [-cos, -dip * sin, level * sin, y],
                [0.0, -level, -dip, z],
                [0.0, 0.0, 0.0, 1.0],
            ]
        )

    def angles_to(self, point: Array) -> tuple[float, float]:
        """The pan and tilt that centre a point."""
        x, y, z = point - self.position
        return wrap(math.atan2(y, x) - self.heading), math.atan2(-z, math.hypot(x, y))

    def gaze_on(self, height: float, pan: Any, tilt: Any) -> Array:
        """Where the optical axis meets a level plane: x and y, along the last axis."""
        distance = (self.position[2] - height) / np.tan(np.maximum(tilt, 0.1))
        heading = self.heading + pan
        return self.position[:2] + (distance * np.array([np.cos(heading), np.sin(heading)])).T

    def half_extent(self, field: float) -> Array:
        """Half the width and height of a view, one metre from the camera."""
        width, height = self.resolution
        return math.tan(field / 2) * np.array([1.0, height / width])

    def sees(self, pan: float, tilt: float, points: Array, share: float = 1.0) -> Array:
        """Which points lie in the central `share` of the wide view."""
        local = (points - self.position) @ self.camera_to_world(pan, tilt)[:3, :3]
        return np.all(abs(local[:, :2]) <= share * self.half_extent(self.wide) * local[:, 2:], 1)
