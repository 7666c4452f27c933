"""All that a controller may know of a robot, simulated or real."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from controllers.errors import choose
from controllers.frame import Frame
from controllers.geometry import Array
from controllers.head import Head

# The joint vector is the arm's joints, then pan, tilt and the gripper's drive.
ARM, HEAD, GRIPPER = slice(0, -3), slice(-3, -1), -1
EFFECTORS: dict[str, slice | int] = {"arm": ARM, "head": HEAD, "gripper": GRIPPER}


@dataclass(frozen=True)
class Gripper:
    """A parallel gripper whose drive is an opening width, pulling the fingers through a spring.

    Driving it narrower than what it holds squeezes with `stiffness`, so a gripper that is simply
    left alone keeps its force.
    """

    opening: float  # widest gap between the pads
    force: float  # N on each pad in a firm grip
    stiffness: float  # N/m
    finger: tuple[float, float, float]  # width, thickness, and length beyond the palm
    palm: tuple[float, float]  # extent across and along the closing direction


@dataclass(frozen=True, eq=False)
class Body:
    """What never changes about a robot. The arm's base is the world's origin."""

    joints: tuple[str, ...]
    lower: Array
    upper: Array
    speed: Array  # limit of each joint
    home: Array
    home_hand: Array  # the hand's pose at `home`
    gripper: Gripper
    head: Head
    reach: tuple[float, float]  # nearest and farthest table point that the hand can grasp at
    table_height: float
    period: float  # s from one tick to the next

    def effector(self, name: str) -> Array:
        """A mask of the joints in groups or joints joined by "+", such as "arm+gripper"."""
        parts = EFFECTORS | {joint: index for index, joint in enumerate(self.joints)}
        mask = np.zeros(len(self.joints), dtype=bool)
        for part in name.split("+"):
            mask[choose(part, parts, "effector")] = True
        return mask


@dataclass(frozen=True, eq=False)
class Reading:
    """The sensors other than the camera, at one instant."""

    time: float  # s of robot time
    positions: Array
    opening: float  # the measured gap between the pads
    fingertips: tuple[float, float]  # N pressing on each pad
    contact: Array  # the net force of the world on the arm and hand, N, in the world frame
    elsewhere: float = 0.0  # N pressing on anything but the fingers, such as the palm


class Robot(Protocol):
    """An arm, a gripper and a head, under velocity control."""

    body: Body

    def read(self) -> Reading:
        """The sensors now."""

    def hand(self) -> tuple[Array, Array]:
        """The hand's pose in the world, and its 6 x arm Jacobian (linear rows first).

        The origin lies midway between the fingertips' ends; z points out of the hand, and the
        fingers close along y.
        """

    def frame(self, field: float) -> Frame | None:
        """An image with that horizontal field of view, or None if the camera dropped it."""

    def move(self, velocities: Array) -> None:
        """Run the joints at these velocities, and return one period later."""
