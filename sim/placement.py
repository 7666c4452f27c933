"""Where objects may stand: within reach, and clear of each other."""

import math
from collections.abc import Mapping
from itertools import chain

import numpy as np

from controllers.errors import SearchtrackError
from controllers.geometry import rotation
from controllers.robot import Body
from sim.objects import Thing
from sim.scene import Pose

SPREAD = math.radians(60)  # random poses lie this far to either side of straight ahead
INSET = 0.15  # share of the reach that they keep from each of its ends
SPACING = 0.04  # m that they keep from other things
OVERLAP = 0.001  # m by which objects at given poses may intersect
ATTEMPTS = 300
PERCH = 0.015  # m by which a moved object may be raised, to stand on a container's floor
NUDGES = np.arange(0.01, 0.5, 0.01)  # m by which it may be shifted, to be clear
TABLE_CENTRE, TABLE_HALF = (0.4, 0.0, -0.025), (0.75, 0.95, 0.025)
BORDER = 0.1  # m that it keeps from the table's edge


def check_clear(thing: Thing, others: Mapping[str, int]) -> None:
    for name, body in others.items():
        if thing.distance_to(body, 0.0) < -OVERLAP:
            raise SearchtrackError(f"it overlaps {name}")


def fit(thing: Thing, pose: Pose, others: Mapping[str, int]) -> Pose:
    """Stand a thing at the clear spot of the table that is nearest to a pose."""
    low, high = (np.add(TABLE_CENTRE, s * np.subtract(TABLE_HALF, BORDER))[:2] for s in (-1, 1))
    wanted = np.clip((pose.x, pose.y), low, high)
    compass = [rotation(angle)[0] for angle in np.radians(range(0, 360, 30))]
    for spot in chain([wanted], (wanted + step * way for step in NUDGES for way in compass)):
        x, y = np.clip(spot, low, high).tolist()
        pose = Pose(x=x, y=y, yaw=pose.yaw)
        for height in (0.0, PERCH):
            thing.place(pose, height)
            if all(thing.distance_to(other, 0.0) >= -OVERLAP for other in others.values()):
                return pose
    raise SearchtrackError("there is no room for it there")


def scatter(thing: Thing, others: Mapping[str, int], body: Body, rng: np.random.Generator) -> Pose:
    """Stand a thing at a random pose that is clear of the others."""
    nearest, farthest = body.reach
    inset = INSET * (farthest - nearest)
    room = SPACING + (thing.spec.orbit.radius if thing.spec.orbit else 0.0)
    for _ in range(ATTEMPTS):
        distance = math.sqrt(rng.uniform((nearest + inset) ** 2, (farthest - inset) ** 2))
        heading = rng.uniform(-SPREAD, SPREAD)
        x, y = distance * math.cos(heading), distance * math.sin(heading)
        pose = Pose(x=x, y=y, yaw=rng.uniform(-180, 180))
        thing.place(pose)
        if all(thing.distance_to(other, room) >= room for other in others.values()):
            return pose
    raise SearchtrackError("there is no room left for it within reach")
