"""The simulated gripper: a drive, a spring, and finger joints geared to one another."""

from collections.abc import Callable

import numpy as np

from controllers.errors import SearchtrackError
from sim.bullet import Bullet
from sim.robot_file import GripperSection

IDLE_FORCE = 2.0  # N with which the fingers keep their place when the spring is slack
GEAR_FORCE, GEAR_CORRECTION = 200.0, 0.8
GEARED_MASS = 0.3  # kg at the pads, as the inertia of a turning joint's gearing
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
        self.joints, self._spec, self._squeezed = joints, spec, False
        self._closed, opened = np.array(list(spec.joints.values())).T
        self._travel = opened - self._closed
        for joint, travel in zip(joints[1:], self._travel[1:], strict=True):
            gear = bullet.createConstraint(
                body, joints[0], body, joint, bullet.JOINT_GEAR, (1, 0, 0), (0, 0, 0), (0, 0, 0)
            )
            ratio = -self._travel[0] / travel
            bullet.changeConstraint(gear, gearRatio=ratio, erp=GEAR_CORRECTION, maxForce=GEAR_FORCE)
        for joint, travel in zip(joints, self._travel, strict=True):
            if bullet.getJointInfo(body, joint)[2] == bullet.JOINT_REVOLUTE:
                # The solver lets the gears slip between links as light as a linkage's.
                inertia = GEARED_MASS * (spec.opening / travel) ** 2
                bullet.changeDynamics(body, joint, localInertiaDiagonal=(inertia,) * 3)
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
        self._strokes = list(zip(self._closed.tolist(), self._travel.tolist(), strict=True))

    def sense(self, positions: list[float]) -> None:
        """Take in where the finger joints are."""
        pairs = zip(positions, self._strokes, strict=True)
        self._shares = [(position - closed) / travel for position, (closed, travel) in pairs]
        self._share = sum(self._shares) / len(self._shares)
        self.opening = float(np.interp(self._share, STROKE, self._widths))

    def lets_go(self, drive: float) -> bool:
        """True once, as the drive turns from squeezing to pulling the fingers apart."""
        pull = self._spec.stiffness * (drive - self.opening)
        turned = self._squeezed and pull > IDLE_FORCE
        self._squeezed = pull < -IDLE_FORCE or (self._squeezed and not turned)
        return turned

    def motors(self, drive: float, period: float) -> tuple[list[float], list[float]]:
        """The velocity and the effort with which each finger joint follows the drive."""
        force = max(IDLE_FORCE, self._spec.stiffness * abs(self.opening - drive))
        slope = float(np.interp(self._share, STROKE, self._slopes))  # m of width per whole stroke
        wanted, fastest = (
            float(np.interp(drive, self._widths, STROKE)),
            2 * self._spec.speed / slope,
        )
        rates, efforts = [], []
        for share, (_, travel) in zip(self._shares, self._strokes, strict=True):
            rates.append(travel * min(max((wanted - share) / period, -fastest), fastest))
            efforts.append(force * slope / len(self._shares) / abs(travel))
        return rates, efforts
