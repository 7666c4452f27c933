"""Turning the simulated world, and the frames that the robot takes of it, into events."""

import io
import math
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image

from controllers.blobs import Blob
from controllers.cues import Cue
from controllers.frame import Frame
from controllers.robot import HEAD
from controllers.senses import Senses
from controllers.vision import Sighting
from executive.viewer import events
from executive.viewer.events import Event, one_line
from sim.appearance import Appearance
from sim.world import World

BEARINGS = np.linspace(0.1, 0.1 + 2 * math.pi, 24, endpoint=False)
COMPASS = np.column_stack([np.cos(BEARINGS), np.sin(BEARINGS)])  # an outline has a corner in each


class WorldTap:
    """It listens in on the robot's frames: one of its own would use up the seeded noise."""

    def __init__(self, world: World, senses: Senses) -> None:
        self._robot, self._appearance = world.robot, Appearance(world)
        owners = [owner for owner, _ in self._appearance.links]
        self._bases = {name: 7 * owners.index(name) for name in world.things}
        self._taken: tuple[Frame, float] | None = None
        self._sightings: dict[Cue, Sighting | None] = {}
        take, look = senses.robot.frame, senses.vision.sight

        def frame(field: float) -> Frame | None:
            if taken := take(field):
                self._taken = taken, field
            return taken

        def sight(cue: Cue) -> Sighting | None:
            self._sightings[cue] = look(cue)
            return self._sightings[cue]

        vars(senses.robot)["frame"], vars(senses.vision)["sight"] = frame, sight

    def start(self) -> Iterator[Event]:
        meshes: list[dict[str, bytes]] = []

        def shape(visual: Any) -> events.Shape:
            files = {one_line(name): data for name, data in visual.files.items()}
            if files and files not in meshes:
                meshes.append(files)
            mesh = meshes.index(files) if files else None
            return events.Shape(visual.kind, visual.size, visual.pose, visual.colour, mesh)

        links = [
            events.Link(owner, [shape(visual) for visual in visuals])
            for owner, visuals in self._appearance.links
        ]
        yield events.Layout(0.0, list(self._robot.body.joints), links, meshes)
        yield from self.news(0.0)

    def news(self, time: float) -> Iterator[Event]:
        if self._taken:
            yield self._picture(time, *self._taken)
        self._taken, self._sightings = None, {}
        joints = self._robot.positions.tolist()
        numbers = self._appearance.poses()
        objects: Any = {name: tuple(numbers[at : at + 7]) for name, at in self._bases.items()}
        packed = struct.pack(f"<{len(numbers)}f", *numbers)
        yield events.Poses(time, joints, objects, self._camera(*joints[HEAD]), packed)

    def _camera(self, pan: float, tilt: float) -> events.Pose:
        """The head's `camera_to_world`: a turn about z, after one about x."""
        head = self._robot.body.head
        turn, dip = (head.heading + pan - math.pi / 2) / 2, -(tilt + math.pi / 2) / 2
        cos, sin, level, down = math.cos(turn), math.sin(turn), math.cos(dip), math.sin(dip)
        x, y, z = head.position.tolist()
        return (x, y, z, cos * down, sin * down, sin * level, cos * level)

    def _picture(self, time: float, frame: Frame, field: float) -> events.Picture:
        image = Image.fromarray((frame.colour.clip(0, 1) * 255).astype(np.uint8))
        jpeg = io.BytesIO()
        image.save(jpeg, "JPEG", quality=90, subsampling=0)
        targets = [
            _target(cue, sighting.blob, sighting.final)
            for cue, sighting in self._sightings.items()
            if sighting and sighting.blob and _same(sighting.blob.frame, frame)
        ]
        return events.Picture(time, *image.size, float(field), jpeg.getvalue(), targets)


def _same(one: Frame, other: Frame) -> bool:
    """Vision works on a corrected copy of what the camera took."""
    return (one.time, one.focal) == (other.time, other.focal)


def _target(cue: Cue, blob: Blob, tracked: bool) -> events.Target:
    pixels = np.array([blob.columns, blob.rows])
    farthest = pixels.T[(COMPASS @ pixels).argmax(axis=1)].tolist()
    return events.Target(one_line(cue), tracked, list(dict.fromkeys(map(tuple, farthest))))
