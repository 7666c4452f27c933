"""Antipodal grasps from above, found in the points of one view."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from controllers.features import Feature, bulk, extremes, footprint, highest
from controllers.geometry import Array, rotation, wrap
from controllers.robot import Body, Gripper

DIRECTIONS = 24
ROW, CELL = 0.005, 0.002  # m: the grid across and along the closing direction
FLOOR = 0.004  # m between the fingertips and the table
PALM_GAP = 0.008  # m between the palm and the object
SLACK = 0.004  # m that the open gripper must have to spare
ROOM = 0.018  # m that each pad stands off, where the gripper and the neighbours allow
TIGHTEST = 0.006  # m that a finger needs beside it, to go down into a gap
STEEPEST = 0.85  # slope of a face to the pad beyond which it squeezes out, as a corner does
PINCH = 0.015  # m of the object between the pads in a shallow grasp
SHALLOWEST = 0.006  # m of the object that must lie between the pads
CHOICES = 12  # grasps to consider, in search of one not yet tried
DISTINCT = (0.012, math.radians(25))  # how far apart two grasps are, to count as different


@dataclass(frozen=True)
class Grasp:
    """Fingertips at the feature's position, closing across its axis; its scale is the width."""

    feature: Feature
    opening: float
    cost: float = 0.0


def antipodal_grasps(
    points: Array, obstacles: Array, gripper: Gripper, table_height: float
) -> Iterator[Grasp]:
    """Distinct grasps of an object that hit neither it nor the obstacles, best first.

    The best has flat, parallel faces under the pads, a deep hold, room to spare, and the centre
    of the object's volume between the fingers. Gaps that admit a finger give rim grasps.
    """
    points = highest(points, CELL)
    top = float(extremes(points[:, 2])[1])
    depth = gripper.finger[2] - PALM_GAP
    summits = (top + depth - PINCH, top, top - depth / 2, *np.quantile(points[:, 2], [0.5, 0.15]))
    levels: list[float] = []
    for level in sorted((max(z - depth, table_height + FLOOR) for z in summits), reverse=True):
        if not levels or levels[-1] - level > PALM_GAP:
            levels.append(level)
    centre = bulk(points, table_height).position[:2]
    angles = footprint(points).theta + np.arange(DIRECTIONS) * math.pi / DIRECTIONS
    found = np.concatenate([_pinches(points, z, angles, centre, gripper) for z in levels])
    everything = np.concatenate([points, highest(obstacles, CELL)])

    given: list[Feature] = []
    for cost, *values in found[np.argsort(found[:, 0], kind="stable")[:1500]].tolist():
        feature = Feature(*values)
        if not any(alike(feature, other) for other in given):
            opening = opening_for(feature, everything, gripper)
            if opening is not None:
                given.append(feature)
                yield Grasp(feature, opening, cost)


def untried_grasp(
    points: Array, obstacles: Array, tried: Sequence[Feature], body: Body
) -> Grasp | None:
    """The best antipodal grasp that is unlike those tried or, failing that, the best of all."""
    first = None
    found = antipodal_grasps(points, obstacles, body.gripper, body.table_height)
    for grasp in islice(found, CHOICES):
        if not any(alike(grasp.feature, other) for other in tried):
            return grasp
        first = first or grasp
    return first


def alike(one: Feature, other: Feature) -> bool:
    near = math.dist((one.x, one.y, one.z), (other.x, other.y, other.z)) < DISTINCT[0]
    return near and abs(wrap(one.theta - other.theta, math.pi)) < DISTINCT[1]


def opening_for(grasp: Feature, points: Array, gripper: Gripper) -> float | None:
    """The opening with which the hand can come down on a grasp; None if points are in its way."""
    above = points[points[:, 2] > grasp.z - FLOOR / 2]
    along, across = abs((above[:, :2] - (grasp.x, grasp.y)) @ rotation(grasp.theta)).T
    width, thickness, reach = gripper.finger
    palm = (along < gripper.palm[0] / 2 + SLACK) & (across < gripper.palm[1] / 2 + SLACK)
    if (palm & (above[:, 2] > grasp.z + reach - PALM_GAP / 2)).sum() > 1:
        return None
    beside = np.sort(across[(along < width / 2 + SLACK / 2) & (across > grasp.scale / 2 + SLACK)])
    gap = (beside[1] if len(beside) > 1 else math.inf) - grasp.scale / 2 - thickness
    if gap < TIGHTEST:
        return None
    return min(gripper.opening, grasp.scale + 2 * min(ROOM, float(gap) / 2))


def _pinches(points: Array, level: float, angles: Array, centre: Array, gripper: Gripper) -> Array:
    """Rows of (cost, x, y, z, θ, width) for every strip of the object that fits the gripper."""
    points = points[points[:, 2] > level + FLOOR / 2]
    if not len(points):
        return np.empty((0, 6))
    axes = np.column_stack([np.cos(angles), np.sin(angles)])
    normals = axes[:, ::-1] * (-1, 1)
    flat = (points[:, :2] - centre).T
    along, across = axes @ flat, normals @ flat
    reach = max(1, round(gripper.finger[0] / 2 / ROW))  # rows on each side that a pad covers
    row = np.rint(along / ROW).astype(int)
    first_row = row.min() - reach
    row -= first_row
    strips = _runs(row, across, points[:, 2] - level, reach, gripper.finger[1] + TIGHTEST)
    direction, middle, low, high, hold, lows, highs = strips

    width = high - low
    # A face is square to the pad if it is equally far out under both of the pad's edges.
    span = 2 * reach * ROW
    lean = np.maximum(abs(lows[0] - lows[1]), abs(highs[0] - highs[1])) / span
    bulge = (np.minimum(*lows) - low + high - np.maximum(*highs)) / span
    offset, middle_across = (middle + first_row) * ROW, (low + high) / 2
    depth = gripper.finger[2] - PALM_GAP
    cost = (
        2.0 * lean
        + 1.0 * bulge
        + np.hypot(offset, middle_across / 2) / 0.04
        + 1.0 * (1 - np.minimum(hold, depth) / depth)
        + 0.5 * width / gripper.opening
        + np.maximum(0, 1 - (gripper.opening - width) / (4 * SLACK))
    )
    xy = centre + axes[direction] * offset[:, None] + normals[direction] * middle_across[:, None]
    rows = np.column_stack([cost, xy, np.full(len(cost), level), angles[direction], width])
    fits = (width < gripper.opening - SLACK) & (hold > SHALLOWEST)
    narrower_than_a_pad = bulge > 1 / span
    return rows[fits & ((lean < STEEPEST) | narrower_than_a_pad) & np.isfinite(cost)]


def _runs(row: Array, across: Array, heights: Array, reach: int, gap: float) -> Sequence[Array]:
    """The unbroken stretches of material in each pad-wide strip, for each direction.

    Gives each one's direction, middle row, two ends and height, and then its ends in the strip's
    two outer halves.
    """
    from scipy import ndimage

    column = np.rint(across / CELL).astype(int)
    first_column = column.min() - 1
    column -= first_column
    grid = np.zeros((len(row), row.max() + reach + 2, column.max() + 2), dtype=np.float32)
    order = np.argsort(heights)  # so that the highest point in a cell is written last
    grid[np.arange(len(row))[:, None], row[:, order], column[:, order]] = heights[order]
    strip = ndimage.maximum_filter1d(grid, 2 * reach + 1, axis=1)

    direction, middle, columns = np.nonzero(strip)
    line = direction * strip.shape[1] + middle
    starts = np.flatnonzero(np.r_[True, (np.diff(line) != 0) | (np.diff(columns) * CELL > gap)])
    place = (columns + first_column) * CELL
    lows, highs = [], []
    for side in (-1, 1):
        outer = np.minimum(middle + side * reach, strip.shape[1] - 1)
        present = (grid[direction, outer, columns] + grid[direction, outer - side, columns]) > 0
        lows.append(np.minimum.reduceat(np.where(present, place, 1.0), starts))
        highs.append(np.maximum.reduceat(np.where(present, place, -1.0), starts))
    return (
        direction[starts],
        middle[starts],
        np.minimum.reduceat(place, starts),
        np.maximum.reduceat(place, starts),
        np.maximum.reduceat(strip[direction, middle, columns], starts),
        np.array(lows),
        np.array(highs),
    )
