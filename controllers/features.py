"""The paper's spatial feature f, and its measurement from points."""

import math
from dataclasses import dataclass

import numpy as np

from controllers.geometry import Array, rotation, wrap

OUTLIERS = 0.004  # share of the points at each extreme that is put down to depth noise
MOST_POINTS = 800  # a fit gains nothing from more
COLUMN = 0.006  # m: the grid on which a volume is summed
ASKEW = 0.65  # rad by which it is turned: along it, a whole edge would be rounded one way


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

    def covers(self, points: Array, margin: float) -> Array:
        """Which points lie over its rectangle, grown by a margin."""
        along, across = abs((points[:, :2] - (self.x, self.y)) @ rotation(self.theta)).T
        return (along < self.scale / 2 + margin) & (across < self.breadth / 2 + margin)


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


def bulk(points: Array, table_height: float) -> Feature:
    """The middle of the volume under the points, at their mean height; its scale is √area."""
    columns = highest(points, COLUMN, ASKEW)
    x, y = np.average(columns[:, :2], axis=0, weights=columns[:, 2] - table_height).tolist()
    side = COLUMN * math.sqrt(len(columns))
    return Feature(x, y, float(columns[:, 2].mean()), 0.0, side, side)


def highest(points: Array, cell: float, turn: float = 0.0) -> Array:
    """The highest point in each cell of a grid on the table's plane."""
    points = points[np.argsort(-points[:, 2], kind="stable")]
    cells = np.rint(points[:, :2] @ rotation(turn) / cell).astype(np.int64)
    return points[np.unique(cells[:, 0] * 2**20 + cells[:, 1], return_index=True)[1]]


def extremes(values: Array) -> tuple[Array, Array]:
    """The least and greatest values along the last axis, outliers aside."""
    skipped = int(OUTLIERS * values.shape[-1])
    ordered = np.sort(values, axis=-1)
    return ordered[..., skipped], ordered[..., -1 - skipped]
