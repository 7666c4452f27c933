"""The RGB-D camera: PyBullet's software renderer, with seeded noise and a self-filter."""

from functools import cache

import numpy as np

from controllers.frame import Frame
from controllers.geometry import Array
from controllers.head import Head
from sim.bullet import Bullet
from sim.scene import Camera

NEAR, FAR = 0.1, 4.0  # m
LIGHT = {"lightDirection": (0.4, 0.3, 1.0), "lightSpecularCoeff": 0.0}
TO_OPENGL = np.diag([1.0, -1.0, -1.0, 1.0])


class SimulatedCamera:
    def __init__(
        self, bullet: Bullet, head: Head, robot_id: int, settings: Camera, rng: np.random.Generator
    ) -> None:
        self._bullet, self._head, self._robot_id = bullet, head, robot_id
        self._settings, self._rng = settings, rng

    def frame(self, time: float, camera_to_world: Array, field: float) -> Frame | None:
        if self._rng.random() < self._settings.dropped_frames:
            return None
        width, height = self._head.resolution
        half_width, half_height = self._head.half_extent(field)
        x, y = NEAR * half_width, NEAR * half_height
        *_, pixels, buffer, bodies = self._bullet.getCameraImage(
            width,
            height,
            (TO_OPENGL @ np.linalg.inv(camera_to_world)).T.ravel().tolist(),
            self._bullet.computeProjectionMatrix(-x, x, -y, y, NEAR, FAR),
            renderer=self._bullet.ER_TINY_RENDERER,
            **LIGHT,
        )
        # A PyBullet that was compiled without numpy returns flat tuples.
        buffer = np.reshape(buffer, (height, width))
        colour = np.reshape(pixels, (height, width, 4))[..., :3] * np.float32(1 / 255)
        depth = FAR * NEAR / (FAR - (FAR - NEAR) * buffer)
        depth[buffer > 0.9999] = np.nan
        return Frame(
            time,
            colour + self._noise(colour.shape, self._settings.colour_noise),
            depth + self._noise(depth.shape, self._settings.depth_noise),
            np.reshape(bodies, (height, width)) == self._robot_id,
            camera_to_world,
            focal=width / 2 / half_width,
            centre=(width / 2, height / 2 - 1),  # the renderer samples pixel (u, v + 1)
        )

    def _noise(self, shape: tuple[int, ...], deviation: float) -> Array:
        """A seeded window on a long run of normal draws, which costs a tenth of drawing anew."""
        size = int(np.prod(shape))
        draws = _normal_draws(16 * size)
        start = self._rng.integers(len(draws) - size)
        return deviation * draws[start : start + size].reshape(shape)


@cache
def _normal_draws(count: int) -> Array:
    return np.random.default_rng(0).standard_normal(count, dtype=np.float32)
