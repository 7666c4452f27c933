"""A scene set up in PyBullet, and the passing of its time."""

import math
import time
from types import TracebackType
from typing import Self

import numpy as np

from controllers.errors import SearchtrackError, choose, spelling
from sim import placement
from sim.bullet import Bullet
from sim.culling import details
from sim.knock import Knock
from sim.objects import PARKED, Thing
from sim.referee import Referee
from sim.robot import PERIOD, SimulatedRobot
from sim.scene import Event, Pose, Scene
from sim.sources import locate

SUBSTEPS = 8  # physics steps per tick: 240 Hz
TABLE_COLOUR = (0.78, 0.72, 0.62, 1.0)
ROLLING_FRICTION = 0.0002  # m, or nothing round would ever come to rest
LONGEST_SETTLING = 5.0  # s that objects get to come to rest
AT_REST, QUIET_TICKS = 0.002, 5  # m/s, and for how long
ALOFT = 0.06  # m above the table at which an object sets off the events that wait for a lift


class World:
    """Hand `robot` to an executive. All else here is the truth, which the robot must not see."""

    def __init__(self, gui: bool = False) -> None:
        self.bullet = Bullet(gui)
        self._gui = gui

    def reset(self, scene: Scene, seed: int = 0) -> Self:
        """Set a scene up. Nothing of an earlier one remains."""
        bullet, self.scene = self.bullet, scene
        self._rng, camera_rng = np.random.default_rng(seed).spawn(2)
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_RENDERING, 0)  # or loading crawls
        bullet.resetSimulation()
        bullet.setGravity(0, 0, -9.81)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=PERIOD / SUBSTEPS, deterministicOverlappingPairs=1
        )
        self.table = self._box(placement.TABLE_CENTRE, placement.TABLE_HALF, TABLE_COLOUR)
        bullet.changeDynamics(self.table, -1, lateralFriction=1.0, rollingFriction=ROLLING_FRICTION)
        with scene.at("robot"):
            path = locate(scene.robot, scene.folder, "robot")
            self.robot = SimulatedRobot(bullet, path, scene.camera, camera_rng, self._advance)
        self.things: dict[str, Thing] = {}
        self._orbits: dict[str, Pose] = {}
        scene.check_reach(self.robot.body.reach)
        self._furnish()
        self._events = sorted(scene.events, key=lambda event: event.at or 0.0)
        self._knocks: list[Knock] = []
        self.referee = Referee(scene.goal, self.things, self.robot, self.table)
        if self._gui:
            self._open_window()
        else:  # hiding them would flicker in the window
            for thing in self.things.values():
                self.robot.camera.details += details(bullet, thing.id)
        return self

    def move(self, name: str, pose: Pose | None = None) -> Pose | None:
        """Stand an object at the clear spot nearest to a pose, in reach or not, or at random.

        Gives where it went, or None if it stays put because it is gone or there is no room.
        """
        if not (found := self._take(name)):
            return None
        thing, others = self.things[found], self._others(found)
        try:
            with thing.put_back_on_error():
                if pose:
                    pose = placement.fit(thing, pose, others)
                else:
                    pose = placement.scatter(thing, others, self.robot.body, self._rng)
        except SearchtrackError:
            return None
        if found in self._orbits:
            self._orbits[found] = pose
        return pose

    def hold(self, seconds: float) -> None:
        """End the events, and let time pass with the robot still."""
        self._events, self._orbits = [], {}
        for _ in range(round(seconds / PERIOD)):
            self.robot.move(np.zeros(len(self.robot.body.joints)))

    def close(self) -> None:
        self.bullet.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def _furnish(self) -> None:
        scene, body = self.scene, self.robot.body
        loaded = {}
        for name, spec in scene.objects.items():
            with scene.at(f"objects.{name}.source"):
                thing = loaded[name] = Thing(self.bullet, self.table, spec, scene.folder)
            if spec.rest == "any":
                self.tumble(thing)
            thing.place(PARKED, height=2.0 * len(loaded))
        for name in sorted(loaded, key=lambda name: scene.objects[name].pose is None):
            self.things[name] = loaded[name]
            with scene.at(f"objects.{name}.pose"):
                thing, others = loaded[name], self._others(name)
                pose = thing.spec.pose or placement.scatter(thing, others, body, self._rng)
                self._stand(name, pose)
                placement.check_clear(thing, others)
        self._settle(list(loaded.values()))

    def _stand(self, name: str, pose: Pose) -> None:
        self.things[name].place(pose)
        if self.things[name].spec.orbit:
            self._orbits[name] = pose
            self._orbit(name)

    def _others(self, name: str) -> dict[str, int]:
        others = {f'"{other}"': t.id for other, t in self.things.items() if other != name}
        return others | {"the robot": self.robot.id}

    def tumble(self, thing: Thing) -> None:
        """Let it fall from a random orientation, and keep the face that it lands on."""
        quaternion = self._rng.normal(size=4)
        thing.rest_on(tuple(quaternion / np.linalg.norm(quaternion)))
        thing.place(Pose(x=0.65, y=0))
        self._settle([thing])
        thing.rest_on(thing.orientation)

    def _settle(self, things: list[Thing]) -> None:
        quiet = 0  # ticks on end, since a rocking thing is still for an instant at each turn
        for _ in range(round(LONGEST_SETTLING / PERIOD) if things else 0):
            self._step()
            quiet = quiet + 1 if all(thing.speed < AT_REST for thing in things) else 0
            if quiet == QUIET_TICKS:
                return

    def _step(self) -> None:
        for _ in range(SUBSTEPS):
            self.bullet.stepSimulation()

    def _advance(self) -> None:
        for event in [event for event in self._events if self._due(event)]:
            self._events.remove(event)
            self._disturb(event)
        self._knocks = [knock for knock in self._knocks if knock.push()]
        for name in self._orbits:
            self._orbit(name)
        self._step()
        self.referee.watch()
        if self._gui:
            time.sleep(max(0.0, self._opened + self.robot.time - time.monotonic()))

    def _due(self, event: Event) -> bool:
        if event.at is not None:
            return event.at <= self.robot.time
        named = [choose(event.object, self.things, "object")] if event.object else None
        things = named or self.things.values()
        return any(thing.touches(self.robot.id) and thing.height > ALOFT for thing in things)

    def _disturb(self, event: Event) -> None:
        if event.block:
            self.robot.camera.block(self.robot.time + event.block)
        elif event.move is not None:
            self.move(event.move, event.to)
        elif name := self._take(event.object or ""):
            if event.action == "knock":
                self._knocks.append(Knock(self.bullet, self.things[name], self.robot, self._rng))
            else:
                self._orbits.pop(name, None)
                self.things[name].remove()

    def _take(self, word: str) -> str | None:
        """Free an object from any knock, and give its name unless it has been removed."""
        name = spelling(word, self.things, "object")
        for knock in [knock for knock in self._knocks if knock.thing is self.things[name]]:
            self._knocks.remove(knock)
            knock.stop()
        return None if self.things[name].removed else name

    def _orbit(self, name: str) -> None:
        thing, centre = self.things[name], self._orbits[name]
        assert thing.spec.orbit
        radius = thing.spec.orbit.radius
        phase = math.radians(centre.yaw) + self.robot.time * thing.spec.orbit.speed / radius
        x, y = centre.x + radius * math.cos(phase), centre.y + radius * math.sin(phase)
        thing.place(Pose(x=x, y=y, yaw=centre.yaw))

    def _box(self, at: tuple[float, ...], half: tuple[float, ...], rgba: tuple[float, ...]) -> int:
        bullet = self.bullet
        shape = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=half)
        visual = bullet.createVisualShape(bullet.GEOM_BOX, halfExtents=half, rgbaColor=rgba)
        return int(bullet.createMultiBody(0, shape, visual, at))

    def _open_window(self) -> None:
        bullet = self.bullet
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_DEPTH_BUFFER_PREVIEW, 0)
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_SEGMENTATION_MARK_PREVIEW, 0)
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_SHADOWS, 0)
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_RENDERING, 1)
        bullet.resetDebugVisualizerCamera(1.5, 20, -30, (0.4, 0, 0.2))
        x, y, z = self.robot.body.head.position
        bullet.addUserDebugLine((x, y, 0), (x, y, z), (0.2, 0.2, 0.2), 6)  # the camera's mast
        self._opened = time.monotonic()
