"""The simulated `Robot`, built from a robot file. It tells nothing that sensors could not."""

import math
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

from controllers.errors import SearchtrackError, choose
from controllers.files import read_file
from controllers.frame import Frame
from controllers.geometry import Array
from controllers.head import Head
from controllers.robot import ARM, GRIPPER, HEAD, Body, Gripper, Reading
from sim.bodies import robot_body
from sim.bullet import Bullet, pybullet
from sim.camera import SimulatedCamera
from sim.gripper import SimulatedGripper
from sim.limits import Limits
from sim.robot_file import HeadSection, RobotFile
from sim.scene import Camera
from sim.sources import blaming, find
from sim.urdf import load_urdf

PERIOD = 1 / 30  # s per tick
PAD_RADIUS = 0.01  # m: the lever of a soft pad's resistance to twisting
HOLDING_GAIN = 0.5  # 1/s
BRAKING_TICKS = 5  # after which an arm that is told to stand is held where it stopped
FULL_TURN = 2 * math.pi  # the range given to a joint that has no limits


class SimulatedRobot:
    """`advance` runs the world for one period, once the motors have their commands."""

    def __init__(
        self,
        bullet: Bullet,
        path: Path,
        camera: Camera,
        rng: np.random.Generator,
        advance: Callable[[], None],
    ) -> None:
        spec = read_file(path, RobotFile)
        self._positions: Array
        self._bullet, self._advance, self._ticks = bullet, advance, 0
        with blaming(path):
            self._load(spec, find(spec.urdf, path.parent, "URDF"))
            self.body = self._describe(spec)
        self.limits = Limits(self.body)
        self.camera = SimulatedCamera(bullet, self.body.head, self.id, camera, rng)
        self.present(self.body.home)

    @property
    def time(self) -> float:
        return self._ticks * PERIOD

    @property
    def positions(self) -> Array:
        return self._positions

    def read(self) -> Reading:
        fingertips, (x, y, z), elsewhere = [0.0, 0.0], (0.0, 0.0, 0.0), 0.0
        # Asked for one body's contacts, PyBullet may reverse their normals but not their friction.
        for point in self._bullet.getContactPoints():
            if self.id not in point[1:3]:
                continue
            link, sign = (point[3], 1) if point[1] == self.id else (point[4], -1)
            normal, _, pressure, shear, along, other_shear, across = point[7:]
            if pressure > 0 and link >= 0:
                x += sign * (pressure * normal[0] + shear * along[0] + other_shear * across[0])
                y += sign * (pressure * normal[1] + shear * along[1] + other_shear * across[1])
                z += sign * (pressure * normal[2] + shear * along[2] + other_shear * across[2])
                elsewhere += pressure * (link not in self.fingers)
                if link in self.pads:
                    squarely = abs(float(self._hand_pose()[:3, 1].dot(normal)))
                    fingertips[self.pads.index(link)] += pressure * squarely
        pads, contact = (fingertips[0], fingertips[1]), np.array((x, y, z))
        opening = self._gripper.opening
        return Reading(self.time, self._positions.copy(), opening, pads, contact, elsewhere)

    def hand(self) -> tuple[Array, Array]:
        positions, rest = self._movable_positions, self._at_rest  # an array would crash PyBullet
        linear, angular = self._bullet.calculateJacobian(
            self.id, self._tool, self._tool_offset, positions, rest, rest
        )
        jacobian = np.array(linear + angular, float).take(self._arm, 1)  # in the base's frame
        return self._hand_pose(), self._base_to_world.dot(jacobian) if self._turned else jacobian

    def frame(self, field: float) -> Frame | None:
        pose = self.body.head.camera_to_world(*self._positions[HEAD])
        return self.camera.frame(self.time, pose, field)

    def move(self, velocities: Array) -> None:
        before = self.positions
        velocities = self.limits.admit(velocities, before, self.time)
        # The head and the drive touch nothing, so they are ideal servos outside the physics.
        self._positions = before + velocities * PERIOD
        self._command(velocities[ARM])
        self._ticks += 1
        self._advance()
        self._read_joints()
        self.limits.check(before, self._positions, self.time)

    def present(self, positions: Array) -> None:
        """Put the joints somewhere before a run starts."""
        self._positions = positions.copy()
        for column, position in zip(self._arm, positions[ARM], strict=True):
            self._bullet.resetJointState(self.id, self._movable[column], position)
        self._read_joints()
        self._idle = 0  # ticks for which the arm has been told to stand
        self._command(np.zeros(len(self._arm)))

    def _command(self, arm: Array) -> None:
        self._idle = 0 if arm.any() else self._idle + 1
        if self._idle <= BRAKING_TICKS:
            self._held = self._positions[ARM].copy()
        else:  # the solver leaves a velocity motor creeping, by a centimetre a minute at the hand
            arm = (self._held - self._positions[ARM]) * HOLDING_GAIN
        if self._gripper.lets_go(float(self._positions[GRIPPER])):
            # PyBullet now and then caches a contact with its normal reversed, which glues the
            # object to an opening pad. Setting a link's usual filter makes it find them anew.
            for pad in self.pads:
                self._bullet.setCollisionFilterGroupMask(self.id, pad, 1, -1)
        rates, efforts = self._gripper.motors(float(self._positions[GRIPPER]), PERIOD)
        self._bullet.setJointMotorControlArray(
            self.id,
            self._driven,
            self._bullet.VELOCITY_CONTROL,
            targetVelocities=[*arm.tolist(), *rates],
            forces=[*self._efforts, *efforts],
        )

    def _read_joints(self) -> None:
        positions = [state[0] for state in self._bullet.getJointStates(self.id, self._movable)]
        self._movable_positions = positions
        self._positions[ARM] = [positions[column] for column in self._arm.tolist()]
        self._gripper.sense([positions[column] for column in self._finger_columns])
        self._pose: Array | None = None

    def _hand_pose(self) -> Array:
        if self._pose is None:
            state = self._bullet.getLinkState(self.id, self._tool, computeForwardKinematics=True)
            self._pose = self._transform(state[4], state[5]).dot(self._tool_in_link)
        return self._pose

    def _transform(self, position: tuple[float, ...], quaternion: tuple[float, ...]) -> Array:
        x, y, z = position
        a, b, c, d, e, f, g, h, i = pybullet.getMatrixFromQuaternion(quaternion)
        return np.array((a, b, c, x, d, e, f, y, g, h, i, z, 0.0, 0.0, 0.0, 1.0)).reshape(4, 4)

    def _load(self, spec: RobotFile, urdf: Path) -> None:
        bullet = self._bullet
        turn = bullet.getQuaternionFromEuler((0, 0, math.radians(spec.arm.yaw)))
        self.id = load_urdf(bullet, robot_body(urdf), urdf, baseOrientation=turn, useFixedBase=True)
        self._turned = spec.arm.yaw != 0
        self._base_to_world = np.kron(np.eye(2), self._transform((0, 0, 0), turn)[:3, :3])

        infos = [bullet.getJointInfo(self.id, j) for j in range(bullet.getNumJoints(self.id))]
        links = {info[12].decode(): info[0] for info in infos}
        joints = {info[1].decode(): info for info in infos if info[2] != bullet.JOINT_FIXED}
        with blaming("arm.joints"):
            self._arm_infos = [choose(name, joints, "movable joint") for name in spec.arm.joints]
        with blaming("gripper.joints"):
            fingers = [choose(name, joints, "movable joint")[0] for name in spec.gripper.joints]
        with blaming("gripper.pads"):
            self.pads = [choose(name, links, "link") for name in spec.gripper.pads]
        with blaming("tool.link"):
            self._tool = choose(spec.tool.link, links, "link")
        self._movable = [info[0] for info in joints.values()]
        self._driven = [info[0] for info in self._arm_infos] + fingers
        for joint, count in Counter(self._driven).items():
            if count > 1:
                raise SearchtrackError(f"{infos[joint][1].decode()} is named twice")
        self._efforts = [info[10] for info in self._arm_infos]
        self._arm = np.array([self._movable.index(info[0]) for info in self._arm_infos])
        self._at_rest = [0.0] * len(self._movable)
        self._finger_columns = [self._movable.index(joint) for joint in fingers]

        turn = bullet.getQuaternionFromEuler(np.radians(spec.tool.rotation))
        self._tool_offset = spec.tool.offset
        self._tool_in_link = self._transform(spec.tool.offset, turn)
        for pad in self.pads:
            bullet.changeDynamics(
                self.id, pad, lateralFriction=spec.gripper.friction, spinningFriction=PAD_RADIUS
            )
        self._gripper = SimulatedGripper(bullet, self.id, fingers, spec.gripper, self._spread)
        self.fingers = {*fingers, *self.pads}  # a joint's index is also that of the link it moves

    def _spread(self) -> float:
        self._pose = None
        states = self._bullet.getLinkStates(self.id, self.pads, computeForwardKinematics=True)
        return abs(float(np.subtract(states[0][0], states[1][0]) @ self._hand_pose()[:3, 1]))

    def _describe(self, spec: RobotFile) -> Body:
        grip, head = spec.gripper, spec.head
        rows = []  # lower, upper, speed, home
        for info, home in zip(self._arm_infos, np.radians(spec.arm.home), strict=True):
            lower, upper = info[8:10] if info[8] < info[9] else (-FULL_TURN, FULL_TURN)
            name, (least, most) = info[1].decode(), np.degrees([lower, upper])
            if not lower <= home <= upper:
                raise SearchtrackError(f"arm.home: {name} must be from {least:.0f} to {most:.0f}°")
            if min(info[10:12]) <= 0:
                raise SearchtrackError(f"{name} needs an effort and a velocity limit in the URDF")
            rows.append((lower, upper, info[11], home))
        rows.append(tuple(np.radians([*head.pan, head.speed, head.home[0]])))
        rows.append(tuple(np.radians([*head.tilt, head.speed, head.home[1]])))
        overdrive = 1.5 * grip.force / grip.stiffness
        rows.append((-overdrive, grip.opening * 1.003, grip.speed, grip.opening))
        lower, upper, speed, home = np.array(rows).T.copy()
        self.present(home)
        if self._hand_pose()[2, 2] > -0.9:
            raise SearchtrackError("at arm.home the tool's z axis must point down at the table")
        return Body(
            (*spec.arm.joints, "pan", "tilt", "drive"),
            *(lower, upper, speed, home),
            home_hand=self._hand_pose(),
            gripper=Gripper(grip.opening, grip.force, grip.stiffness, grip.finger, grip.palm),
            head=_head(head),
            reach=spec.arm.reach,
            table_height=0.0,
            period=PERIOD,
        )


def _head(spec: HeadSection) -> Head:
    narrowest, widest = np.radians(spec.fovea).tolist()
    return Head(
        np.array(spec.position),
        math.radians(spec.heading),
        math.radians(spec.wide),
        (narrowest, widest),
        (spec.width, spec.height),
        1 / spec.frame_rate,
    )
