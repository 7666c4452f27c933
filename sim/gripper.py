"""The simulated gripper: a drive, a spring, and finger joints geared to one another."""

import numpy as np

from controllers.geometry import Array
from sim.bullet import Bullet
from sim.robot_file import GripperSection

IDLE_FORCE = 2.0  # N with which the fingers keep their place when the spring is slack
GEAR_FORCE = 200.0


class SimulatedGripper:
    def __init__(self, bullet: Bullet, body: int, joints: list[int], spec: GripperSection) -> None:
        self._bullet, self._body, self.joints, self._spec = bullet, body, joints, spec
        self._closed, opened = np.array(list(spec.joints.values())).T
        self._travel = (opened - self._closed) / spec.opening  # of each joint, per metre of width
        for joint, travel in zip(joints[1:], self._travel[1:], strict=True):
            gear = bullet.createConstraint(
                body, joints[0], body, joint, bullet.JOINT_GEAR, (1, 0, 0), (0, 0, 0), (0, 0, 0)
            )
            ratio = -self._travel[0] / travel
            bullet.changeConstraint(gear, gearRatio=ratio, erp=0.2, maxForce=GEAR_FORCE)
        for joint, position in zip(joints, opened, strict=True):
            bullet.resetJointState(body, joint, position)

    def opening(self, positions: Array) -> float:
        return float(((positions - self._closed) / self._travel).sum()) / len(positions)

    def motors(self, drive: float, positions: Array, period: float) -> tuple[Array, Array]:
        """The velocity and the effort with which each finger joint follows the drive."""
        spec = self._spec
        force = max(IDLE_FORCE, spec.stiffness * abs(self.opening(positions) - drive))
        widths = (positions - self._closed) / self._travel
        rates = np.clip((max(drive, 0.0) - widths) / period, -2 * spec.speed, 2 * spec.speed)
        return rates * self._travel, force / len(positions) / abs(self._travel)
