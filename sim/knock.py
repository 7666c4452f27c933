"""A knock: something strong that shoves an object along, until it is out of the fingers."""

import math

import numpy as np

from controllers.geometry import Array, length
from sim.bullet import Bullet
from sim.objects import Thing
from sim.robot import PERIOD, SimulatedRobot

SPEED = 0.4  # m/s. A bare force that could beat the grip would shoot a light object off the table.
FORCE = 150.0  # N at most
DURATIONS = (0.1, 0.5)  # s: the least and most that it lasts
SLANT = 0.3  # of a downward shove, along the gap between the fingers


class Knock:
    def __init__(
        self, bullet: Bullet, thing: Thing, robot: SimulatedRobot, rng: np.random.Generator
    ) -> None:
        self._bullet, self.thing, self._robot, self._started = bullet, thing, robot, robot.time
        heading = rng.uniform(-math.pi, math.pi)
        direction: Array = np.array([math.cos(heading), math.sin(heading), 0.0])
        if thing.touches(robot.id):
            direction = math.copysign(SLANT, heading) * robot.hand()[0][:3, 0] - (0, 0, 1)
        self._stride = direction * SPEED * PERIOD / length(direction)
        self._pusher = bullet.createConstraint(
            thing.id, -1, -1, -1, bullet.JOINT_POINT2POINT, (0, 0, 0), (0, 0, 0), thing.position
        )

    def push(self) -> bool:
        """Shove for one more tick, or stop and return False."""
        if self._robot.time - self._started > DURATIONS[self.thing.touches(self._robot.id)]:
            self.stop()
            return False
        ahead = (self._stride + self.thing.position).tolist()
        self._bullet.changeConstraint(self._pusher, ahead, maxForce=FORCE)
        return True

    def stop(self) -> None:
        self._bullet.removeConstraint(self._pusher)
