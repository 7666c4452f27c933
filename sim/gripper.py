"""The simulated gripper: a drive, a spring, and finger joints geared to one another."""

from collections.abc import Callable

import numpy as np

from controllers.errors import SearchtrackError
from controllers.geometry import Array
from sim.bullet import Bullet
from sim.robot_file import GripperSection

IDLE_FORCE = 2.0  # N with which the fingers keep their place when the spring is slack
GEAR_FORCE = 200.0
STROKE = np.linspace(0.0, 1.0, 7)  # shares of the way from closed to open, at which it is measured


class SimulatedGripper:
    """`spread` gives the distance between the pads' frames, from which a linkage is measured."""

    def __init__(
        self,
        bullet: Bullet,
        body: int,
        joints: list[int],
        spec: GripperSection,
        spread: Callable[[], float],
    ) -> None:
        self.joints, self._spec = joints, spec
        self._closed, opened = np.array(list(spec.joints.values())).T
        self._travel = opened - self._closed
        for joint, travel in zip(joints[1:], self._travel[1:], strict=True):
            gear = bullet.createConstraint(
                body, joints[0], body, joint, bullet.JOINT_GEAR, (1, 0, 0), (0, 0, 0), (0, 0, 0)
            )
            ratio = -self._travel[0] / travel
            bullet.changeConstraint(gear, gearRatio=ratio, erp=0.2, maxForce=GEAR_FORCE)
        spreads = []
        for share in STROKE:
            for joint, position in zip(joints, self._closed + share * self._travel, strict=True):
                bullet.resetJointState(body, joint, position)
            spreads.append(spread())
        widths = np.subtract(spreads, spreads[0])
        if np.diff(widths).min() <= 0 or abs(widths[-1] - spec.opening) > 0.25 * spec.opening:
            raise SearchtrackError(
                f"gripper.joints: from closed to open the pads move {widths[-1]:.3f} m apart along "
                f"the tool's y axis, which should be steadily and about opening = {spec.opening:g}"
            )
        self._widths = widths * spec.opening / widths[-1]
        self._slopes = np.gradient(self._widths, STROKE)

    def opening(self, positions: Array) -> float:
        shares = ((positions - self._closed) / self._travel).tolist()
        return float(np.interp(sum(shares) / len(shares), STROKE, self._widths))

    def motors(self, drive: float, positions: Array, period: float) -> tuple[Array, Array]:
        """The velocity and the effort with which each finger joint follows the drive."""
        spec, opening = self._spec, self.opening(positions)
        force = max(IDLE_FORCE, spec.stiffness * abs(opening - drive))
        slope = np.interp(opening, self._widths, self._slopes)  # m of width per whole stroke
        wanted = self._closed + self._travel * np.interp(drive, self._widths, STROKE)
        fastest = abs(self._travel) * (2 * spec.speed / slope)
        rates = np.minimum(np.maximum((wanted - positions) / period, -fastest), fastest)
        return rates, force * slope / len(positions) / abs(self._travel)
