"""What the robot perceives in this tick, and the little that it remembers."""

from dataclasses import replace

import numpy as np

from controllers.blobs import Blob
from controllers.errors import SearchtrackError
from controllers.features import Feature, highest
from controllers.geometry import Array
from controllers.guide import UNGUIDED
from controllers.robot import ARM, Robot
from controllers.vision import Sighting, Vision

TOUCH = 0.5  # N on a pad that counts as contact
GRAZE = 0.05  # N on the rest of the robot that does
SWAY = 0.025  # m by which a carried thing may stick out farther than it was seen to
GRAIN = 0.008  # m between the points kept of a carried thing


class Senses:
    """Reads each sensor at most once a tick, however many signals ask."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.body = robot.body
        self.vision = Vision(self)
        self.guide = UNGUIDED
        self.attended: Sighting | None = None  # what the head last measured, until it is handled
        self.grasps: list[Feature] = []  # where the hand has reached for things
        self.burden = np.zeros((1, 3))  # what it last gripped, as points in the hand's frame
        self.grip_height = 0.0  # of the fingertips above that thing's underside
        self.overhang = 0.0  # how far below the fingertips it could hang, were it to swing
        self.leaned = False  # it has touched the palm, which it may go on doing only now and then
        self._reached_for: Blob | None = None
        self._last_hand = self.body.home_hand, np.zeros((6, len(self.body.joints)))
        self.reading = robot.read()
        self.refresh()
        if not self.sound:
            raise SearchtrackError("the robot's first reading is not finite")

    def refresh(self) -> None:
        """Start a tick. A reading that is not finite is ignored, and `sound` is then false."""
        before, reading = self.reading, self.robot.read()
        rest = reading.time + reading.opening + sum(reading.fingertips) + reading.contact.sum()
        self.sound = bool(np.isfinite(reading.positions.sum() + rest))
        if not self.sound:
            reading = replace(before, time=before.time + self.body.period)
        self.reading, self.time = reading, reading.time
        self.velocities = (reading.positions - before.positions) / self.body.period
        self._hand: tuple[Array, Array] | None = None
        self.leaned = self.gripping and (self.leaned or reading.elsewhere > GRAZE)
        if self._reached_for and self.gripping:
            self._take_hold(self._reached_for)

    def reach_for(self, thing: Blob, grasp: Feature) -> None:
        """The hand may move what it reaches for, so the next reach needs a new look."""
        self._reached_for, self.attended = thing, None
        self.grasps = [*self.grasps[-20:], grasp]

    def points_around(self, thing: Blob) -> Array:
        """What is known to stand on the table, other than a thing."""
        # Only the fovea is sharp enough to tell a close neighbour from the thing itself.
        close = [
            b.points
            for b in (self.attended.scene if self.attended else [])
            if not b.mostly_in(thing)
        ]
        far = np.concatenate([self.guide.obstacles, *(b.points for b in self.vision.surroundings)])
        return np.concatenate([far[~thing.owns(far)], *close])

    @property
    def hand(self) -> tuple[Array, Array]:
        """The hand's pose, and its Jacobian over the whole joint vector."""
        if self._hand is None:
            pose, arm_jacobian = self.robot.hand()
            jacobian = np.zeros((6, len(self.body.joints)))
            jacobian[:, ARM] = arm_jacobian
            if np.isfinite(pose.sum() + arm_jacobian.sum()):
                self._last_hand = pose, jacobian
            else:  # one NaN would stay in every controller's filters
                self.sound = False
            self._hand = self._last_hand
        return self._hand

    @property
    def hand_position(self) -> Array:
        return self.hand[0][:3, 3]

    @property
    def gripping(self) -> bool:
        """Whether both pads feel something."""
        return min(self.reading.fingertips) > TOUCH

    @property
    def carried(self) -> tuple[Array, float] | None:
        """A sphere round what the hand holds in the air."""
        if not self.gripping:
            return None
        radius = float(np.sqrt((self.burden**2).sum(axis=1).max()))
        aloft = self.hand_position[2] - self.body.table_height > self.overhang + SWAY
        return (self.hand_position, max(radius, self.overhang) + SWAY) if aloft else None

    def _take_hold(self, thing: Blob) -> None:
        pose = self.hand[0]
        self.burden = (highest(thing.points, GRAIN) - pose[:3, 3]) @ pose[:3, :3]
        self.grip_height = float(pose[2, 3]) - self.body.table_height
        self.overhang = max(self.grip_height, float(np.hypot(*self.burden[:, :2].T).max()))
        self._reached_for = None
