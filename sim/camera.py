"""The RGB-D camera: PyBullet's software renderer, with seeded noise and a self-filter."""

import math
from functools import lru_cache

import numpy as np

from controllers.frame import Frame
from controllers.geometry import Array
from controllers.head import Head
from sim.bullet import Bullet
from sim.culling import Detail
from sim.scene import Camera

NEAR, FAR = 0.1, 4.0  # m
LIGHT = {"lightDirection": (0.4, 0.3, 1.0), "lightSpecularCoeff": 0.0}
TO_OPENGL = np.array([1.0, -1.0, -1.0])
RGB = np.arange(3)
CARD_DISTANCE, CARD_SHADE = 0.15, 90  # m and grey level of what blocks the view


class SimulatedCamera:
    def __init__(
        self, bullet: Bullet, head: Head, robot_id: int, settings: Camera, rng: np.random.Generator
    ) -> None:
        self._bullet, self._head, self._robot_id = bullet, head, robot_id
        self._settings, self._rng = settings, rng
        self.details: list[Detail] = []
        self._blocked_until = 0.0
        self._error = np.eye(4)
        if settings.calibration_error:  # its aim is off in some direction, the same all run
            way, angle = rng.uniform(-math.pi, math.pi), math.radians(settings.calibration_error)
            axis = (math.cos(way), math.sin(way), 0.0)
            turn = bullet.getMatrixFromQuaternion(bullet.getQuaternionFromAxisAngle(axis, angle))
            self._error[:3, :3] = np.reshape(turn, (3, 3))

    def block(self, until: float) -> None:
        """Hold a card before the lens."""
        self._blocked_until = max(self._blocked_until, until)

    def frame(self, time: float, camera_to_world: Array, field: float) -> Frame | None:
        """`camera_to_world` is the pose that the robot believes in."""
        settings = self._settings
        if self._rng.random() < settings.dropped_frames:
            return None
        width, height = self._head.resolution
        half_width = math.tan(field / 2)
        if time < self._blocked_until:
            pixels = np.full((height, width, 3), CARD_SHADE, dtype=np.uint8)
            depth = np.full((height, width), CARD_DISTANCE, dtype=np.float32)
            own = np.zeros((height, width), dtype=bool)
        else:
            pixels, depth, own = self._render(camera_to_world @ self._error, NEAR * half_width)
        colour = pixels * np.float32(settings.light / 255)
        if settings.light > 1:
            np.minimum(colour, 1, out=colour)
        colour += self._noise(colour, settings.colour_noise)
        depth += self._noise(depth, settings.depth_noise)
        centre = (width / 2, height / 2 - 1)  # the renderer samples pixel (u, v + 1)
        return Frame(time, colour, depth, own, camera_to_world, width / 2 / half_width, centre)

    def _render(self, camera_to_world: Array, x: float) -> tuple[Array, Array, Array]:
        """Colours, depths and the robot's own pixels; `x` is half the near plane's width."""
        width, height = self._head.resolution
        y = x * height / width
        view = np.eye(4)  # transposed, as OpenGL has it
        view[:3, :3] = camera_to_world[:3, :3] * TO_OPENGL
        view[3, :3] = -camera_to_world[:3, 3] @ view[:3, :3]
        hidden = self._out_of_view(camera_to_world, x / NEAR, y / NEAR)
        for detail in hidden:
            detail.show(False)
        *_, pixels, buffer, bodies = self._bullet.getCameraImage(
            width,
            height,
            view.ravel().tolist(),
            self._bullet.computeProjectionMatrix(-x, x, -y, y, NEAR, FAR),
            renderer=self._bullet.ER_TINY_RENDERER,
            **LIGHT,
        )
        for detail in hidden:
            detail.show(True)
        # A PyBullet that was compiled without numpy returns flat tuples.
        buffer = np.reshape(buffer, (height, width))
        depth = FAR * NEAR / (FAR - (FAR - NEAR) * buffer)
        depth[buffer > 0.9999] = np.nan
        own = np.reshape(bodies, (height, width)) == self._robot_id
        return np.reshape(pixels, (height, width, 4)).take(RGB, axis=2), depth, own

    def _out_of_view(self, camera_to_world: Array, x: float, y: float) -> list[Detail]:
        if not self.details:
            return []
        sides = camera_to_world[:3, :3] @ ((1, -1, 0, 0), (0, 0, 1, -1), (-x, -x, -y, -y))
        return [d for d in self.details if not d.in_view(camera_to_world[:3, 3], sides)]

    def _noise(self, image: Array, deviation: float) -> Array:
        """A seeded window on a long run of normal draws, which costs a tenth of drawing anew."""
        draws = _normal_draws(16 * image.size, deviation)
        start = self._rng.integers(len(draws) - image.size)
        return draws[start : start + image.size].reshape(image.shape)


@lru_cache(maxsize=4)
def _normal_draws(count: int, deviation: float) -> Array:
    return deviation * np.random.default_rng(0).standard_normal(count, dtype=np.float32)
