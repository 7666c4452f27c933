"""The trainer's hands: they find an object's stable rests, and present it in them."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from controllers.geometry import Array
from sim.placement import scatter
from sim.scene import Pose
from sim.world import World

DROPS = 100
MOST_RESTS = 10
ALIKE = math.radians(15)  # ways up that differ by less are one rest; it grows until few are left
UPRIGHT = 0.5  # the least prior probability of the way up that the file gives


@dataclass(frozen=True, eq=False)
class WayUp:
    """Orientations that are alike, each turned to match the first as well as it can."""

    orientations: list[Rotation]
    share: float


class Turntable:
    """The world must hold one object, the right way up."""

    def __init__(self, world: World) -> None:
        self._world = world
        (self._thing,) = world.things.values()
        standing = Rotation.from_quat(self._thing.orientation)
        self._upright = _about_z(-math.radians(self._thing.yaw)) * standing
        links = range(-1, world.bullet.getNumJoints(self._thing.id))
        self._masses = {n: world.bullet.getDynamicsInfo(self._thing.id, n)[0] for n in links}

    def ways_up(self) -> list[WayUp]:
        """Drop it many times, and group the ways in which it lands. Upright comes first."""
        landings = [self._upright]
        for _ in range(DROPS):
            self._world.tumble(self._thing)
            landings.append(Rotation.from_quat(self._thing.orientation))
        ups = np.array([landing.inv().apply((0, 0, 1)) for landing in landings])
        within = ALIKE
        while len(groups := _group(ups, within)) > MOST_RESTS:
            within *= 1.15
        shares = np.array([len(group) for group in groups]) * (1 - UPRIGHT) / len(ups)
        shares[0] += UPRIGHT
        return [
            WayUp([_matched(landings[i], landings[group[0]]) for i in group], float(share))
            for group, share in zip(groups, shares, strict=True)
        ]

    def anywhere(self, rng: np.random.Generator) -> tuple[complex, float]:
        """A place and a yaw at which the arm can work."""
        pose = scatter(self._thing, {}, self._world.robot.body, rng)
        return complex(pose.x, pose.y), math.radians(pose.yaw)

    def present(self, orientation: Rotation, place: complex, yaw: float, load: float = 1.0) -> None:
        """Send the robot home, and stand the object somewhere, perhaps made heavier."""
        robot = self._world.robot
        robot.present(robot.body.home)
        self._thing.rest_on(tuple(orientation.as_quat()))
        self._thing.place(Pose(x=place.real, y=place.imag, yaw=math.degrees(yaw)))
        for link, mass in self._masses.items():
            self._world.bullet.changeDynamics(self._thing.id, link, mass=mass * load)

    def object_to_rest(self, way: WayUp) -> Array:
        """The top three rows of the transform from the object's own frame to a rest's."""
        self.present(way.orientations[0], 0.5, 0.0)
        origin = np.array(self._thing.position) - (0.5, 0.0, 0.0)
        return np.column_stack([way.orientations[0].as_matrix(), origin])


def _group(ups: Array, within: float) -> list[list[int]]:
    """Each group leads with its most typical member, but for upright, which leads its own."""
    near = ups @ ups.T > math.cos(within)
    closeness = np.exp((ups @ ups.T - 1) / (1 - math.cos(within)))
    left, groups = np.ones(len(ups), dtype=bool), list[list[int]]()
    while left.any():
        first = int(np.argmax(closeness[:, left].sum(axis=1) * left)) if groups else 0
        members = np.flatnonzero(near[first] & left).tolist()
        groups.append([first, *(member for member in members if member != first)])
        left[members] = False
    return groups


def _matched(orientation: Rotation, to: Rotation) -> Rotation:
    _, _, z, w = (orientation * to.inv()).as_quat()
    return _about_z(-2 * math.atan2(z, w)) * orientation


def _about_z(angle: float) -> Rotation:
    return Rotation.from_rotvec((0, 0, angle))
