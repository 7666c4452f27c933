"""The referee judges a scene's goal from the true state. Nothing that acts may ask it."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from controllers.errors import choose
from controllers.geometry import Array, bearing, length
from controllers.robot import HEAD
from sim.objects import Thing
from sim.robot import SimulatedRobot
from sim.scene import Goal

LIFTED = 0.10  # m from the table to the object's lowest point
NEAR = 0.03  # m from a spot
SUNK = 0.01  # m below a container's rim that something in it must reach
STILL = 0.02  # m/s
ON_TARGET = math.radians(5)  # of the optical axis from a watched object
WATCH_TIME = 2.0  # s on target before the end, of which one is the final hold
SHOWN = math.radians(150)  # through which an examined object turns while the camera is on it


class Referee:
    def __init__(
        self, goal: Goal | None, things: Mapping[str, Thing], robot: SimulatedRobot, table: int
    ) -> None:
        self._goal, self._things, self._robot, self._table = goal, things, robot, table
        self._last_astray = 0.0
        self._headings: list[float] = []

    @property
    def violations(self) -> list[str]:
        """The joint limits that a command or a joint has passed so far."""
        return self._robot.limits.violations

    def watch(self) -> None:
        """Follow the goals that are about what happened, and not how things ended."""
        goal = self._goal
        if goal and goal.watched and not self._on_target(self._thing(goal.watched), ON_TARGET):
            self._last_astray = self._robot.time
        if goal and goal.examined:
            thing = self._thing(goal.examined)
            if self._held(thing) and self._on_target(thing, self._robot.body.head.wide / 2):
                self._headings.append(bearing(self._robot.hand()[0][:3, 0]))

    def faults(self, recognised: str | None = None) -> list[str] | None:
        """How the goal is missed: empty if it is met, and None if there is no goal."""
        return list(self._faults(self._goal, recognised)) if self._goal else None

    def _faults(self, goal: Goal, recognised: str | None) -> Iterator[str]:
        if gone := [name for _, name in goal.names() if self._thing(name).removed]:
            yield from (f"{name} was taken away" for name in dict.fromkeys(gone))
            return
        if goal.recognised and (recognised or "").strip().casefold() != goal.recognised.casefold():
            answer = f'"{recognised}"' if recognised else "nothing"
            yield f'the tree recognised {answer}, not "{goal.recognised}"'
        if goal.lifted:
            thing = self._thing(goal.lifted)
            if thing.height < LIFTED:
                yield f"{goal.lifted} is {max(0, thing.height) * 100:.0f} cm above the table"
            elif not self._held(thing):
                yield f"{goal.lifted} is not held by the fingers alone"
        for name, container in goal.inside.items():
            if not (self._let_go(name) and self._thing(name).id in self._contents(container)):
                yield f"{name} is not lying inside {container}"
        for name, base in goal.on.items():
            if not (self._let_go(name) and self._upon(name, base)):
                yield f"{name} is not resting on {base}"
        for name, spot in goal.at.items():
            if not self._let_go(name) or length(self._thing(name).centre[:2] - spot) > NEAR:
                yield f"{name} is not resting at {spot}"
        if goal.watched and self._robot.time - self._last_astray < WATCH_TIME:
            yield f"the head did not stay on {goal.watched}"
        if goal.examined and np.ptp(np.unwrap(self._headings or [0.0])) < SHOWN:
            yield f"{goal.examined} was not turned before the camera"

    def _thing(self, name: str) -> Thing:
        return choose(name, self._things, "object")

    def _held(self, thing: Thing) -> bool:
        robot = self._robot
        pads, fingers = (
            {(robot.id, link) for link in part} for part in (robot.pads, robot.fingers)
        )
        return pads <= thing.touching() <= fingers

    def _let_go(self, name: str) -> bool:
        thing = self._thing(name)
        return thing.speed < STILL and not thing.touches(self._robot.id)

    def _contents(self, container: str) -> set[int]:
        """What reaches down into it, and what is heaped on that."""
        box = self._thing(container)
        over = [
            thing
            for thing in self._things.values()
            if thing is not box and box.under(thing.centre) and not thing.touches(self._table)
        ]
        inside = {thing.id for thing in over if thing.height < box.bounds()[1, 2] - SUNK}
        for _ in over:
            inside |= {thing.id for thing in over if thing.supports() & inside}
        return inside

    def _upon(self, name: str, base: str) -> bool:
        thing, under = self._thing(name), self._thing(base)
        return under.id in thing.supports() and not thing.touches(self._table)

    def _on_target(self, thing: Thing, within: float) -> bool:
        pose = self._robot.body.head.camera_to_world(*self._robot.positions[HEAD])
        ray: Array = thing.centre - pose[:3, 3]
        return float(ray @ pose[:3, 2]) > length(ray) * math.cos(within)
