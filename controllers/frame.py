"""One RGB-D image, and the geometry that turns its pixels into points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from controllers.geometry import Array

DIM, GLARE = 0.3, 0.97  # brightness


@dataclass(frozen=True, eq=False)
class Frame:
    """A pinhole image. Pixel (u, v) looks along ((u - cx) / f, (v - cy) / f, 1)."""

    time: float
    colour: Array  # height x width x 3, from 0 to 1
    depth: Array  # height x width, m along the optical axis; NaN where there is no return
    own: Array  # height x width, true where the robot sees itself
    camera_to_world: Array
    focal: float  # f, pixels
    centre: tuple[float, float]  # cx, cy
    smoothed: bool = False  # because its depth was noisy

    @cached_property
    def heights(self) -> Array:
        """Every pixel's world z, which is far cheaper than every pixel's point."""
        rows, columns = self.depth.shape
        right, down, forward, origin = self.camera_to_world[2]
        u = (np.arange(columns) - self.centre[0]) * (right / self.focal)
        v = (np.arange(rows) - self.centre[1]) * (down / self.focal) + forward
        return origin + self.depth * (u + v[:, None])

    @cached_property
    def shows_colour(self) -> bool:
        """False if it is nearly all dark, or mostly washed out."""
        sample = self.colour[::6, ::6]
        return bool((sample.max(axis=2) > DIM).mean() > 0.1 and (sample > GLARE).mean() < 0.5)

    def points(self, rows: Array, columns: Array) -> Array:
        """The world points (n x 3) behind some pixels."""
        depth = self.depth[rows, columns]
        x = (columns - self.centre[0]) * depth / self.focal
        y = (rows - self.centre[1]) * depth / self.focal
        pose = self.camera_to_world
        return np.column_stack([x, y, depth]) @ pose[:3, :3].T + pose[:3, 3]

    def sees_through(self, points: Array, margin: float) -> Array:
        """Which points this frame shows to be empty space, by at least `margin`."""
        pixels, distances, inside = self._around(points)
        # All four neighbours must agree, or an edge seen on another pixel grid would count.
        return inside & (self.depth[pixels].min(axis=0) > distances + margin)

    def recolours(self, points: Array, colours: Array, margin: float) -> Array:
        """Which points this frame shows in another colour, where the robot does not hide them."""
        pixels, _, inside = self._around(points)
        differences = abs(self.colour[pixels] - colours).max(axis=2).min(axis=0)
        return inside & ~self.own[pixels].any(axis=0) & (differences > margin)

    def _around(self, points: Array) -> tuple[tuple[Array, Array], Array, Array]:
        """The four pixels round each point, its depth, and whether it is in the image."""
        local = (points - self.camera_to_world[:3, 3]) @ self.camera_to_world[:3, :3]
        pixels = local[:, :2] * self.focal / np.maximum(local[:, 2:], 1e-6) + self.centre
        u, v = np.floor(pixels).astype(int).T
        height, width = self.depth.shape
        inside = (u >= 0) & (u < width - 1) & (v >= 0) & (v < height - 1)
        u, v = u * inside, v * inside
        return (np.array([v, v, v + 1, v + 1]), np.array([u, u + 1, u, u + 1])), local[:, 2], inside
