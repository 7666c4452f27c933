"""Learning an object: look at it in each of its rests, then try grasps until a few hold."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from controllers.cues import ASPECTS, Shape
from controllers.errors import SearchtrackError
from controllers.features import highest
from controllers.geometry import Array, rotation
from controllers.robot import HEAD
from controllers.senses import Senses
from controllers.vision import Sighting
from executive.training.grasp_trials import GraspTrials
from models.fitting import View
from models.instances import camera_slant
from models.library import Library
from models.objects import ObjectModel, Rest
from models.rests import alone, believe, fit_rests, pose_of
from sim.turntable import Turntable, WayUp
from sim.world import World

VIEWS = (150, 36)  # of the upright rest, and of each other
LIGHT = (0.65, 1.35)  # views are judged as if under these lights, so that fickle colours show it
FUSED = 12  # views whose points the grasps are sought in


class ObjectLesson:
    """The world must hold the one object."""

    def __init__(self, name: str, world: World, library: Library, seed: int) -> None:
        self._name, self._world, self._library = name, world, library
        self._rng = np.random.default_rng([seed, *name.encode()])
        self._turntable = Turntable(world)

    def learn(self, progress: Callable[[int, int], None]) -> ObjectModel:
        ways, rests = self._turntable.ways_up(), list[Rest]()
        for number, way in enumerate(ways):
            progress(number, len(ways))
            views = [seen[0] for _ in range(VIEWS[number > 0]) if (seen := self._view(way))]
            if len(views) >= VIEWS[1] / 2:
                rests += self._rests(way, views, rests)
        progress(len(ways), len(ways))
        if not rests:
            raise SearchtrackError(f"{self._name}: too small or too flat for the camera to see")
        return ObjectModel(name=self._name, rests=rests)

    def _rests(self, way: WayUp, views: list[View], earlier: list[Rest]) -> list[Rest]:
        points = highest(np.concatenate([view.points for view in views[:FUSED]]), 0.002)
        rests = fit_rests(views, round(way.share, 4), self._turntable.object_to_rest(way), points)
        catalogue = alone(rests)

        def perceive(load: float) -> tuple[Sighting, complex, float] | None:
            seen = self._view(way, load, lit=False)
            return (seen[1], *pose_of(believe(seen[0], catalogue), rests)) if seen else None

        trials = GraspTrials(self._world.robot, self._library, perceive, self._rng)
        grasps = trials.find(points, rests[0], earlier)
        return [rest.model_copy(update={"grasps": grasps}) for rest in rests]

    def _view(
        self, way: WayUp, load: float = 1.0, lit: bool = True
    ) -> tuple[View, Sighting] | None:
        rng, body = self._rng, self._world.robot.body
        place, yaw = self._turntable.anywhere(rng)
        orientation: Rotation = way.orientations[rng.integers(len(way.orientations))]
        self._turntable.present(orientation, place, yaw, load)
        sighting = self._glance(np.array([place.real, place.imag, body.table_height]))
        if not (sighting and (blob := sighting.blob)):
            return None
        if lit:
            colour = np.minimum(blob.frame.colour * rng.uniform(*LIGHT), 1.0)
            blob = replace(blob, frame=replace(blob.frame, colour=colour))
        features = {
            kind: aspect.measure(blob, body.table_height) for kind, aspect in ASPECTS.items()
        }
        local = blob.points - (place.real, place.imag, 0.0)
        local[:, :2] = local[:, :2] @ rotation(yaw)
        return View(place, yaw, camera_slant(blob, body.table_height), features, local), sighting

    def _glance(self, point: Array) -> Sighting | None:
        """The robot's own vision, with the trainer turning its head to save the time."""
        robot = self._world.robot
        senses, joints = Senses(robot), robot.body.home.copy()
        for _ in range(4):
            joints[HEAD] = robot.body.head.angles_to(point)
            robot.present(joints)
            for _ in range(round(robot.body.head.frame_period / robot.body.period)):
                robot.move(np.zeros_like(joints))
            senses.refresh()
            sighting = senses.vision.sight(Shape())
            if not (sighting and sighting.blob) or sighting.final:
                return sighting
            point = sighting.blob.centre
        return None
