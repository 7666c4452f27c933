"""Making a frame fit to measure. The table is a known plane, so it shows the camera's faults."""

import math
from dataclasses import replace

import numpy as np

from controllers.frame import Frame
from controllers.geometry import Array

TABLE_BAND = 0.02  # m about the table's height in which its own pixels are sought
FEWEST_SAMPLES = 40
QUIET = 0.0013  # m of noise in the table's height that needs no smoothing
NOISE_MARGIN = 3.5  # standard deviations of the table's measured height
SAME_SURFACE = 3.0  # standard deviations within which neighbouring depths are averaged
LEAST_TILT_ERROR, MOST_TILT_ERROR = math.radians(0.05), math.radians(2)
SHORTEST_LEVER = 0.2  # m; table that is nearer to the camera's foot says little about its tilt
TOO_NEAR = 0.3  # m from the lens, within which a thing is an obstruction


def obstructed(frame: Frame) -> bool:
    return bool((frame.depth[::6, ::6] < TOO_NEAR).mean() > 0.1)


def table_noise(frame: Frame, table_height: float) -> float:
    """Things only add height, so the lower half of what is near the table is the table's noise."""
    sample = frame.heights[::3, ::3] - table_height
    below = np.sort(sample[(sample < 0) & (sample > -TABLE_BAND)])
    return float(-below[len(below) // 2]) / 0.6745 if len(below) > FEWEST_SAMPLES else 0.0


def tilt_error(frame: Frame, table_height: float) -> float | None:
    """How much farther down the camera looks than it believes, if this frame shows enough table."""
    rows, columns = np.nonzero(abs(frame.heights[::4, ::4] - table_height) < TABLE_BAND)
    points, pose = frame.points(4 * rows, 4 * columns), frame.camera_to_world
    lever = (points[:, :2] - pose[:2, 3]) @ (-pose[1, 0], pose[0, 0])
    far = lever > SHORTEST_LEVER
    if far.sum() < FEWEST_SAMPLES:
        return None
    errors = np.sort((points[far, 2] - table_height) / lever[far])
    error = float(errors[len(errors) // 2])
    return error if LEAST_TILT_ERROR < abs(error) < MOST_TILT_ERROR else 0.0


def condition(frame: Frame, tilt: float, table_height: float) -> Frame:
    """The frame with a tilt error taken out and, if its depth is noisy, smoothed up to edges."""
    if tilt:
        cos, sin = math.cos(tilt), math.sin(tilt)
        nod = np.array([[1, 0, 0, 0], [0, cos, sin, 0], [0, -sin, cos, 0], [0, 0, 0, 1]])
        frame = replace(frame, camera_to_world=frame.camera_to_world @ nod)
    noise = table_noise(frame, table_height)
    if noise < QUIET:
        return frame
    depth, averaged = _smooth(frame.depth, noise)
    # Beside an edge few pixels are averaged, so the table's noise there would pass for the thing.
    heights, camera = replace(frame, depth=depth).heights, frame.camera_to_world[2, 3]
    table = (heights < table_height + NOISE_MARGIN * noise / averaged**0.5) & (averaged < 9)
    depth[table] *= (camera - table_height) / (camera - heights[table])
    return replace(frame, depth=depth, smoothed=True)


def _smooth(depth: Array, noise: float) -> tuple[Array, Array]:
    """The mean depths, and of how many. Neighbours count in opposite pairs, which keeps slopes."""
    height, width = depth.shape
    padded = np.pad(depth, 1, constant_values=np.nan)
    total, count = depth.copy(), np.ones_like(depth)
    for row, column in ((0, 0), (0, 1), (0, 2), (1, 0)):
        pair = (
            padded[row:, column:][:height, :width]
            + padded[2 - row :, 2 - column :][:height, :width]
        )
        flat = abs(pair / 2 - depth) < SAME_SURFACE * noise
        total += np.where(flat, pair, 0)
        count += 2 * flat
    return total / count, count
