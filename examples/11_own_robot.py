"""A `Robot` of your own. The simulator stands in for the drivers, where hardware's would go."""

from pathlib import Path

import numpy as np
from py_trees.common import Status

from executive import Executive, Frame, Reading, Scene, World, load_tree


class MyRobot:
    """These five members are all that an executive uses."""

    def __init__(self, driver) -> None:
        self._driver, self._ticks = driver, 0
        self.body = driver.body  # for hardware, a `Body` filled in from the data sheets

    @property
    def _time(self) -> float:
        """Counted in periods, so that a tick which comes late does not look like a missed one."""
        return self._ticks * self.body.period

    def read(self) -> Reading:
        state = self._driver.read()  # encoders, pad sensors and the wrist's force sensor
        return Reading(self._time, state.positions, state.opening, state.fingertips, state.contact)

    def hand(self) -> tuple[np.ndarray, np.ndarray]:
        return self._driver.hand()  # forward kinematics and the Jacobian

    def frame(self, field: float) -> Frame | None:
        image = self._driver.frame(field)  # a real camera's image, cropped to that field
        if image is None:
            return None
        pan, tilt = self.read().positions[self.body.effector("head")]
        pose = self.body.head.camera_to_world(pan, tilt)
        pixels = image.colour, image.depth, image.own
        return Frame(self._time, *pixels, pose, image.focal, image.centre)

    def move(self, velocities: np.ndarray) -> None:
        self._driver.move(velocities)  # send the command, then sleep until the period ends
        self._ticks += 1


def main() -> None:
    with World() as world:
        world.reset(Scene.read(Path(__file__).with_suffix(".toml")))
        executive = Executive(load_tree("grab"), MyRobot(world.robot))
        try:
            while (status := executive.tick()) is Status.RUNNING:
                pass
        finally:
            executive.shutdown()
        print(status.name, "with faults", world.referee.faults())


if __name__ == "__main__":
    main()
