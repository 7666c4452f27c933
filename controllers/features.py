"""The paper's spatial feature f, and its measurement from points."""

import math
from dataclasses import dataclass

import numpy as np

from controllers.geometry import Array, rotation, wrap

OUTLIERS = 0.004  # share of the points at each extreme that is put down to depth noise
MOST_POINTS = 800  # a fit gains nothing from more


@dataclass(frozen=True)
class Feature:
    """A place, the direction of its principal axis, and its extent along and across that axis."""

    x: float
    y: float
    z: float
    theta: float
    scale: float
    breadth: float = 0.0

    @property
    def position(self) -> Array:
        return np.array([self.x, self.y, self.z])


def footprint(points: Array) -> Feature:
    """The least rectangle round the points seen from above, at the height of their top.

    Unlike a centroid, it is not drawn towards the side that the camera sees.
    """
    points = points[:: 1 + len(points) // MOST_POINTS]
    angle = 0.0
    for half_range in (math.pi / 4, math.pi / 48):  # a coarse sweep, then a fine one
        angles = angle + np.linspace(-half_range, half_range, 25)
        both = np.concatenate([angles, angles + math.pi / 2])
        low, high = extremes(np.column_stack([np.cos(both), np.sin(both)]) @ points[:, :2].T)
        sides, middles = (high - low).reshape(2, -1), (high + low).reshape(2, -1) / 2
        best = int(np.argmin(sides[0] * sides[1]))
        angle = float(angles[best])
    x, y = (rotation(angle) @ middles[:, best]).tolist()
    along, across = sides[:, best].tolist()
    theta = wrap(angle + math.pi / 2 * (across > along), math.pi)
    top = float(extremes(points[:, 2])[1])
    return Feature(x, y, top, theta, max(along, across), min(along, across))


def extremes(values: Array) -> tuple[Array, Array]:
    """The least and greatest values along the last axis, outliers aside."""
    skipped = int(OUTLIERS * values.shape[-1])
    ordered = np.sort(values, axis=-1)
    return ordered[..., skipped], ordered[..., -1 - skipped]
