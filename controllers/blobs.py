"""Segmentation: the things that stand above the table in one frame."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from controllers.colours import colour_indices
from controllers.conditioning import NOISE_MARGIN, table_noise
from controllers.features import Feature, footprint
from controllers.frame import Frame
from controllers.geometry import Array

LOWEST = 0.004  # m above the table, below which nothing is told from it
FEWEST_PIXELS = 5
NARROWEST_GAP = 0.006  # m; things nearer to each other than this are one blob
PIXEL_STRETCH = 1.8  # how much farther apart pixels fall on the table than face-on
LONGEST_SHADOW = 0.035  # m of a thing that its own higher part may hide
CELL = 0.01  # m: the grid on which views of one thing are matched
IN_FRONT = 0.02  # m by which a neighbouring pixel must be nearer, to be hiding something


@dataclass(frozen=True, eq=False)
class Blob:
    """Some pixels of a frame, and their points in the world."""

    frame: Frame
    rows: Array
    columns: Array
    points: Array
    host: "Blob | None" = None  # the thing that it is a part of

    def __len__(self) -> int:
        return len(self.rows)

    def part(self, chosen: Array) -> "Blob":
        pixels = self.rows[chosen], self.columns[chosen]
        return Blob(self.frame, *pixels, self.points[chosen], self.whole)

    @property
    def whole(self) -> "Blob":
        return self.host or self

    @cached_property
    def pixel(self) -> float:
        """The width of one of its pixels, in metres."""
        return float(self.frame.depth[self.rows, self.columns].mean()) / self.frame.focal

    @cached_property
    def colours(self) -> Array:
        """Each pixel's place in `COLOURS`."""
        return colour_indices(self.frame.colour[self.rows, self.columns])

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

    @cached_property
    def partial(self) -> bool:
        """Whether some of it may be out of the image, or behind anything else."""
        rows, columns = self._neighbours()
        depth = self.frame.depth
        outside = np.ones(depth.shape, dtype=bool)
        outside[self.rows, self.columns] = False
        nearer = depth[rows, columns] < depth[self.rows, self.columns] - IN_FRONT
        return self.clipped or bool((outside[rows, columns] & nearer).sum() >= FEWEST_PIXELS)

    def owns(self, points: Array) -> Array:
        """Which points, perhaps of another view, lie over it or within a cell or two of it."""
        cells, mine = _cells(points), self._territory
        return mine[np.searchsorted(mine[:-1], cells)] == cells

    def mostly_in(self, other: "Blob") -> bool:
        return bool(other.owns(self.points).mean() > 0.4)

    @cached_property
    def _territory(self) -> Array:
        return np.unique(np.unique(_cells(self.points))[:, None] + _AROUND)

    def pieces(self) -> list[Array]:
        """The indices of each of its connected pieces, largest first.

        Points are joined on the table's plane, because things that are far apart there can still
        overlap in the image.
        """
        from scipy import ndimage

        if len(self) < FEWEST_PIXELS:
            return []
        cell = max(NARROWEST_GAP, PIXEL_STRETCH * self.pixel)
        flat = self.points[:, :2]
        x, y = ((flat - flat.min(axis=0)) / cell).astype(int).T
        occupied = np.zeros((x.max() + 1, y.max() + 1), dtype=bool)
        occupied[x, y] = True
        labels = ndimage.label(occupied, np.ones((3, 3)))[0][x, y]
        sizes = np.bincount(labels)
        order = np.argsort(-sizes, kind="stable")
        return [np.flatnonzero(labels == label) for label in order[sizes[order] >= FEWEST_PIXELS]]

    def _neighbours(self) -> tuple[Array, Array]:
        height, width = self.frame.depth.shape
        rows = self.rows + np.array([[-1], [1], [0], [0]])
        columns = self.columns + np.array([[0], [0], [-1], [1]])
        return rows.clip(0, height - 1), columns.clip(0, width - 1)


def segment(
    frame: Frame, table_height: float, carried: tuple[Array, float] | None = None
) -> list[Blob]:
    """Everything above the table but the robot, and what it carries within a sphere."""
    lowest = table_height + max(LOWEST, NOISE_MARGIN * table_noise(frame, table_height))
    rows, columns = np.nonzero((frame.heights > lowest) & ~frame.own)
    points = frame.points(rows, columns)
    if carried:
        free = ((points - carried[0]) ** 2).sum(axis=1) > carried[1] ** 2
        rows, columns, points = rows[free], columns[free], points[free]
    pieces = _joined(Blob(frame, rows, columns, points))
    return [Blob(frame, rows[piece], columns[piece], points[piece]) for piece in pieces]


def _cells(points: Array) -> Array:
    return np.floor(points[:, :2] / CELL).astype(np.int64) @ (2**20, 1)


_AROUND = (np.indices((3, 3)).reshape(2, -1).T - 1) @ (2**20, 1)


def _joined(everything: Blob) -> list[Array]:
    """Pieces, joined where one hides the start of another.

    Behind a separate thing, the next one shows its near side. A lower part of the same thing shows
    only more of its top.
    """
    pieces = everything.pieces()
    if len(pieces) < 2:
        return pieces
    rows, columns, points = everything.rows, everything.columns, everything.points
    labels = np.full(len(points) + 1, -1)  # the last stands for no pixel
    for label, piece in enumerate(pieces):
        labels[piece] = label
    index = np.full(np.add(everything.frame.depth.shape, (3, 0)), -1)
    index[rows + 2, columns] = np.arange(len(points))
    near, beyond = index[rows + 3, columns], index[rows, columns]
    edge = (labels[near] != labels[:-1]) & (labels[near] >= 0) & (labels[:-1] >= 0) & (beyond >= 0)
    groups = list(range(len(pieces)))
    for far, close in set(
        zip(labels[:-1][edge].tolist(), labels[near][edge].tolist(), strict=True)
    ):
        seam = edge & (labels[:-1] == far) & (labels[near] == close)
        gap = np.median(np.hypot(*(points[seam] - points[near[seam]])[:, :2].T))
        rise = np.median(points[beyond[seam], 2] - points[seam, 2])
        if seam.sum() >= 2 and gap < LONGEST_SHADOW and rise < 1.3 * everything.pixel:
            groups = [groups[close] if group == groups[far] else group for group in groups]
    members = np.append(groups, -1)[labels[:-1]]
    return [np.flatnonzero(members == group) for group in dict.fromkeys(groups)]
