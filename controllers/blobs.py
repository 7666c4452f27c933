"""Segmentation: the things that stand above the table in one frame."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from controllers.features import Feature, footprint
from controllers.frame import Frame
from controllers.geometry import Array

LOWEST = 0.004  # m above the table, below which nothing is told from it
NOISE_MARGIN = 3.5  # standard deviations of the table's measured height
TABLE_BAND = 0.02  # m about the table's height in which its own pixels are sought
FEWEST_PIXELS = 5
NARROWEST_GAP = 0.006  # m; things nearer to each other than this are one blob
PIXEL_STRETCH = 1.8  # how much farther apart pixels fall on the table than face-on


@dataclass(frozen=True, eq=False)
class Blob:
    """Some pixels of a frame, and their points in the world."""

    frame: Frame
    rows: Array
    columns: Array
    points: Array

    def __len__(self) -> int:
        return len(self.rows)

    def part(self, chosen: Array) -> "Blob":
        return Blob(self.frame, self.rows[chosen], self.columns[chosen], self.points[chosen])

    @property
    def colours(self) -> Array:
        return self.frame.colour[self.rows, self.columns]

    @cached_property
    def centre(self) -> Array:
        """The middle of its bounding box."""
        return (self.points.min(axis=0) + self.points.max(axis=0)) / 2

    @cached_property
    def feature(self) -> Feature:
        return footprint(self.points)

    @cached_property
    def clipped(self) -> bool:
        """Whether it runs off the image."""
        height, width = self.frame.depth.shape
        return bool(
            min(self.rows.min(), self.columns.min()) == 0
            or self.rows.max() == height - 1
            or self.columns.max() == width - 1
        )

    @cached_property
    def behind_robot(self) -> bool:
        """Whether the robot's own body hides some of it."""
        rows, columns = self._neighbours()
        nearer = self.frame.depth[rows, columns] < self.frame.depth[self.rows, self.columns]
        return bool((self.frame.own[rows, columns] & nearer).sum() >= FEWEST_PIXELS)

    def pieces(self) -> list["Blob"]:
        """Its connected pieces, largest first.

        Points are joined on the table's plane, because things that are far apart there can still
        overlap in the image.
        """
        from scipy import ndimage

        if len(self) < FEWEST_PIXELS:
            return []
        pixel = float(self.frame.depth[self.rows, self.columns].mean()) / self.frame.focal
        cell = max(NARROWEST_GAP, PIXEL_STRETCH * pixel)
        flat = self.points[:, :2]
        x, y = ((flat - flat.min(axis=0)) / cell).astype(int).T
        occupied = np.zeros((x.max() + 1, y.max() + 1), dtype=bool)
        occupied[x, y] = True
        labels = ndimage.label(occupied, np.ones((3, 3)))[0][x, y]
        sizes = np.bincount(labels)
        order = np.argsort(-sizes, kind="stable")
        return [self.part(labels == label) for label in order[sizes[order] >= FEWEST_PIXELS]]

    def _neighbours(self) -> tuple[Array, Array]:
        height, width = self.frame.depth.shape
        rows = self.rows + np.array([[-1], [1], [0], [0]])
        columns = self.columns + np.array([[0], [0], [-1], [1]])
        return rows.clip(0, height - 1), columns.clip(0, width - 1)


def segment(frame: Frame, table_height: float) -> list[Blob]:
    """Everything above the table other than the robot."""
    heights = frame.heights - table_height
    sample = heights[::3, ::3]
    # Things only add height, so the lower half of what is near the table is the table's noise.
    table = np.sort(sample[abs(sample) < TABLE_BAND])
    below = table[table < 0]
    noise = float(-below[len(below) // 2]) / 0.6745 if len(below) > FEWEST_PIXELS else 0.0
    rows, columns = np.nonzero((heights > max(LOWEST, NOISE_MARGIN * noise)) & ~frame.own)
    return Blob(frame, rows, columns, frame.points(rows, columns)).pieces()
