"""One object in the physics, and the truth about where it is."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from controllers.errors import SearchtrackError
from controllers.geometry import Array, wrap
from sim.bodies import check_size, object_body
from sim.bullet import Bullet
from sim.scene import Pose, SceneObject
from sim.sources import locate
from sim.urdf import load_urdf

LEAST_UPWARD = 0.2  # of a contact's normal, for it to count as a support
PARKED = Pose(x=0, y=100)  # out of everything's way
Quaternion = tuple[float, ...]


class Thing:
    def __init__(self, bullet: Bullet, table: int, spec: SceneObject, folder: Path) -> None:
        self._bullet, self._table, self.spec = bullet, table, spec
        self.removed = False
        path = locate(spec.source, folder, "object")
        self.id = load_urdf(
            bullet,
            object_body(path, spec.scale),
            path,
            globalScaling=spec.scale,
            useFixedBase=spec.fixed or spec.orbit is not None,
        )
        self._links = range(-1, bullet.getNumJoints(self.id))
        self._solid = [link for link in self._links if bullet.getCollisionShapeData(self.id, link)]
        check_size(float(np.ptp(self.bounds(), axis=0).max()), path)
        self._middle = bullet.multiplyTransforms(
            *bullet.invertTransform(self.position, self.orientation),
            self.bounds().mean(axis=0).tolist(),
            (0, 0, 0, 1),
        )
        self._set_dynamics()
        self.rest_on(bullet.getBasePositionAndOrientation(self.id)[1])

    def rest_on(self, orientation: Quaternion) -> None:
        """Choose the way up in which it is placed."""
        self._move((0.0, 0.0, 2.0), orientation)
        self._resting = orientation
        x, y, _ = self.centre
        self._origin = (-x, -y, 2.0 - self.height)  # of the base, from the middle of its footprint

    def place(self, pose: Pose, height: float = 0.0) -> None:
        """Stand it still, with the middle of its footprint at a pose."""
        turn = self._bullet.getQuaternionFromEuler((0, 0, math.radians(pose.yaw)))
        self._move(
            *self._bullet.multiplyTransforms(
                (pose.x, pose.y, height), turn, self._origin, self._resting
            )
        )

    @contextmanager
    def put_back_on_error(self) -> Iterator[None]:
        position, orientation = self.position, self.orientation
        try:
            yield
        except SearchtrackError:
            self._move(position, orientation)
            raise

    def remove(self) -> None:
        """Take it away for good. Its body remains, far off, for whoever is drawing it."""
        self.place(PARKED, height=2.0 * self.id)
        self._bullet.changeDynamics(self.id, -1, mass=0)
        self.removed = True

    def bounds(self) -> Array:
        """The low and high corners of a box round it."""
        boxes = np.array([self._bullet.getAABB(self.id, link) for link in self._solid])
        return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])

    @property
    def centre(self) -> Array:
        """The middle of the box that was round it as loaded, which turns with it."""
        pose = self._bullet.getBasePositionAndOrientation(self.id)
        return np.array(self._bullet.multiplyTransforms(*pose, *self._middle)[0])

    @property
    def position(self) -> tuple[float, ...]:
        """Of its first link's centre of mass."""
        return tuple(self._bullet.getBasePositionAndOrientation(self.id)[0])

    @property
    def orientation(self) -> Quaternion:
        return tuple(self._bullet.getBasePositionAndOrientation(self.id)[1])

    @property
    def yaw(self) -> float:
        """The yaw, in degrees, with which placing it would keep its heading."""
        bullet, origin = self._bullet, (0, 0, 0)
        undone = bullet.invertTransform(origin, self._resting)
        _, (_, _, z, w) = bullet.multiplyTransforms(origin, self.orientation, *undone)
        return math.degrees(wrap(2 * math.atan2(z, w)))

    @property
    def height(self) -> float:
        """Of its lowest point above the table."""
        return self.distance_to(self._table, within=100.0)

    @property
    def speed(self) -> float:
        linear, angular = self._bullet.getBaseVelocity(self.id)
        return math.hypot(*linear) + 0.03 * math.hypot(*angular)

    def distance_to(self, body: int, within: float) -> float:
        """The gap to another body, negative where they overlap, and at most `within`."""
        points = self._bullet.getClosestPoints(self.id, body, within)
        return float(min((point[8] for point in points), default=within))

    def under(self, point: Array) -> bool:
        """Whether any of it lies between the table and a point."""
        x, y, z = point.tolist()
        while z > 0:  # a ray passes out of the convex piece that it starts in
            body, _, _, (_, _, hit), _ = self._bullet.rayTest((x, y, z), (x, y, 0))[0]
            if body in (self.id, -1):
                return bool(body == self.id)
            z = min(z, hit) - 0.001
        return False

    def supports(self) -> set[int]:
        """The bodies that press it upwards."""
        points = self._bullet.getContactPoints(self.id)
        return {p[2] for p in points if p[9] > 0 and p[7][2] > LEAST_UPWARD}

    def touching(self) -> set[tuple[int, int]]:
        """The bodies and links that press on it."""
        return {(p[2], p[4]) for p in self._bullet.getContactPoints(self.id) if p[9] > 0}

    def touches(self, body: int) -> bool:
        return any(other == body for other, _ in self.touching())

    def _move(self, position: tuple[float, ...], orientation: Quaternion) -> None:
        self._bullet.resetBasePositionAndOrientation(self.id, position, orientation)

    def _set_dynamics(self) -> None:
        bullet, spec = self._bullet, self.spec
        masses, frictions = zip(
            *(bullet.getDynamicsInfo(self.id, link)[:2] for link in self._links), strict=True
        )
        for link, mass, friction in zip(self._links, masses, frictions, strict=True):
            if mass > 0 and (spec.mass or spec.mass_factor != 1):
                total = (spec.mass or sum(masses)) * spec.mass_factor
                bullet.changeDynamics(self.id, link, mass=total * mass / sum(masses))
            friction = friction if spec.friction is None else spec.friction
            bullet.changeDynamics(self.id, link, lateralFriction=friction * spec.friction_factor)
