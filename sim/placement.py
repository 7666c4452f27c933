"""Where objects may stand: within reach, and clear of each other."""

import math
from collections.abc import Mapping

import numpy as np

from controllers.errors import SearchtrackError
from controllers.robot import Body
from sim.objects import Thing
from sim.scene import Pose

SPREAD = math.radians(60)  # random poses lie this far to either side of straight ahead
INSET = 0.15  # share of the reach that they keep from each of its ends
SPACING = 0.04  # m that they keep from other things
OVERLAP = 0.001  # m by which objects at given poses may intersect
ATTEMPTS = 300


def check_reach(pose: Pose, body: Body) -> None:
    nearest, farthest = body.reach
    distance = math.hypot(pose.x, pose.y)
    if pose.x < 0 or not nearest <= distance <= farthest:
        raise SearchtrackError(
            f"({pose.x:g}, {pose.y:g}) is out of reach; the arm works in front of its base "
            f"(x ≥ 0), from {nearest:g} to {farthest:g} m away"
        )


def check_clear(thing: Thing, others: Mapping[str, int]) -> None:
    for name, body in others.items():
        if thing.distance_to(body, 0.0) < -OVERLAP:
            raise SearchtrackError(f"it overlaps {name}")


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
