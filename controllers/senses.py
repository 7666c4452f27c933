"""What the robot perceives in this tick, and the little that it remembers."""

import numpy as np

from controllers.features import Feature
from controllers.geometry import Array
from controllers.robot import ARM, Robot
from controllers.vision import Sighting, Vision

TOUCH = 0.5  # N on a pad that counts as contact


class Senses:
    """Reads each sensor at most once a tick, however many signals ask."""

    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.body = robot.body
        self.vision = Vision(self)
        self.attended: Sighting | None = None  # what the head last measured, until it is handled
        self.handled: Sighting | None = None  # what the hand last reached for
        self.grasps: list[Feature] = []  # where it has reached for things
        self.reading = robot.read()
        self.refresh()

    def refresh(self) -> None:
        """Start a tick."""
        before, self.reading = self.reading, self.robot.read()
        self.velocities = (self.reading.positions - before.positions) / self.body.period
        self.time = self.reading.time
        self._hand: tuple[Array, Array] | None = None

    @property
    def hand(self) -> tuple[Array, Array]:
        """The hand's pose, and its Jacobian over the whole joint vector."""
        if self._hand is None:
            pose, arm_jacobian = self.robot.hand()
            jacobian = np.zeros((6, len(self.body.joints)))
            jacobian[:, ARM] = arm_jacobian
            self._hand = pose, jacobian
        return self._hand

    @property
    def hand_position(self) -> Array:
        return self.hand[0][:3, 3]

    @property
    def gripping(self) -> bool:
        """Whether both pads feel something."""
        return min(self.reading.fingertips) > TOUCH

    @property
    def overhang(self) -> float:
        """How far below the fingertips what they hold could hang, were it to swing."""
        if not (self.handled and self.handled.blob and self.grasps):
            return 0.0
        offsets = self.handled.blob.points - self.grasps[-1].position
        height = self.grasps[-1].z - self.body.table_height
        return max(height, float(np.sqrt((offsets[:, :2] ** 2).sum(axis=1).max())))
