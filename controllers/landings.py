"""Where to set a held thing down: the lowest place that has room for it and for the hand."""

import math
from dataclasses import dataclass

import numpy as np

from controllers.features import Feature
from controllers.geometry import Array, bearing, rotation, wrap
from controllers.senses import Senses
from controllers.signals.posture import RELEASE

CELL = 0.008  # m: the grid of the height map, and the clearance kept from whatever stands in it
LEVEL = 0.006  # m within which two places count as equally low
TURNS = np.radians(np.arange(-90, 90, 15))  # of the wrist from neutral, which any arm can make


@dataclass(frozen=True)
class Landing:
    yaw: float | None  # of the hand; None leaves the wrist
    height: float  # of what the thing will rest on


def landing_at(spot: Array, height: float, around: Array, senses: Senses) -> tuple[Array, Landing]:
    """The hand's place and turn that put the middle of what it holds on a spot.

    Above the table that is the middle of its volume, so that it balances.
    """
    middle = (senses.burden.min(axis=0) + senses.burden.max(axis=0))[:2] / 2
    if height > senses.body.table_height:
        tops = np.maximum(senses.grip_height - senses.burden[:, 2], 1e-3)
        middle = np.average(senses.burden[:, :2], axis=0, weights=tops)
    yaws = _yaws(spot, senses)
    yaws = yaws[np.argsort(abs(TURNS), kind="stable")]
    places = np.array([spot - _from_above(middle[None], yaw)[0] for yaw in yaws])
    rests = _HeightMap(around, spot, senses).rests
    heights = np.maximum(
        [rests(p[None], yaw)[0] for p, yaw in zip(places, yaws, strict=True)], height
    )
    best = int(np.argmax(heights < heights.min() + LEVEL))
    return places[best], Landing(float(yaws[best]), float(heights[best]))


def landing_in(outline: Feature, points: Array, senses: Senses) -> tuple[Array, Landing]:
    """The hand's place and turn that put what it holds lowest in a container, and to one side."""
    centre = outline.position[:2]
    steps = [
        np.arange(-(n := int(side / 2 / CELL)), n + 1) * CELL
        for side in (outline.scale, outline.breadth)
    ]
    offsets = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2)
    places = centre + offsets @ rotation(outline.theta).T
    radius = np.hypot(*places.T)
    reachable = (radius > senses.body.reach[0]) & (radius < senses.body.reach[1])
    if reachable.any():
        places, offsets = places[reachable], offsets[reachable]
    terrain = _HeightMap(points, centre, senses, outline)
    yaws = _yaws(centre, senses)
    heights = np.array([terrain.rests(places, yaw) for yaw in yaws])
    # The far side is in sight, and leaves room. On a pile or a rim, the middle is safer.
    floor = (
        np.quantile(points[outline.covers(points, -3 * CELL), 2], 0.05)
        if outline.breadth > 8 * CELL
        else 0
    )
    on_floor = heights.min() < floor + 2 * LEVEL
    in_sight = np.hypot(*(places - senses.body.head.position[:2]).T)
    sideways = in_sight + np.hypot(*offsets.T) if on_floor else -np.hypot(*offsets.T)
    merit = np.where(heights < heights.min() + LEVEL, sideways, -np.inf)
    turn, place = np.unravel_index(np.argmax(merit), merit.shape)
    return places[place], Landing(float(yaws[turn]), float(heights[turn, place]))


class _HeightMap:
    """Beyond an `outline`, it rises with the distance, which keeps things inside."""

    def __init__(
        self, points: Array, centre: Array, senses: Senses, outline: Feature | None = None
    ) -> None:
        from scipy import ndimage

        self._senses = senses
        half = int((senses.overhang + 0.3) / CELL)
        self._corner, self._last = centre - half * CELL, 2 * half
        heights = np.full((2 * half + 1,) * 2, senses.body.table_height)
        np.maximum.at(heights, self._cells(points[:, :2]), points[:, 2])
        self._for_palm = self._heights = ndimage.maximum_filter(heights, 3)
        if outline:
            grid = self._corner + CELL * np.indices(heights.shape).reshape(2, -1).T
            local = abs((grid - outline.position[:2]) @ rotation(outline.theta))
            beyond = (local - (outline.scale / 2, outline.breadth / 2)).max(axis=1)
            rim = np.where(beyond > 0, outline.z + beyond, -np.inf).reshape(heights.shape)
            self._heights = np.maximum(self._heights, rim)

    def rests(self, places: Array, yaw: float) -> Array:
        """For each place of the hand, how high the thing's underside is when anything touches."""
        senses, gripper = self._senses, self._senses.body.gripper
        span = senses.reading.opening + 2 * (gripper.finger[1] + RELEASE)
        parts = (
            (senses.burden[:, :2], self._heights, 0.0),
            (_rectangle(gripper.finger[0], span), self._heights, senses.grip_height),
            (_rectangle(*gripper.palm), self._for_palm, senses.grip_height + gripper.finger[2]),
        )
        touches = [
            heights[self._cells(places[:, None] + _from_above(shape, yaw))].max(axis=1) - above
            for shape, heights, above in parts
        ]
        return np.max(touches, axis=0)

    def _cells(self, points: Array) -> tuple[Array, Array]:
        cells = np.rint((points - self._corner) / CELL).astype(int).clip(0, self._last)
        return cells[..., 0], cells[..., 1]


def _yaws(spot: Array, senses: Senses) -> Array:
    home = senses.body.home_hand
    return wrap(bearing(spot) + bearing(home[:3, 0]) - bearing(home[:3, 3]) + TURNS)


def _from_above(in_hand: Array, yaw: float) -> Array:
    """The hand points down, so its y axis is mirrored."""
    return (in_hand * (1, -1)) @ rotation(yaw).T


def _rectangle(width: float, length: float) -> Array:
    sides = (np.linspace(-s / 2, s / 2, 2 + math.ceil(s / 3 / CELL)) for s in (width, length))
    return np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2)
