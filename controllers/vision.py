"""Attention: notice a cue in the wide view, then measure it in the fovea."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from controllers.blobs import Blob, segment
from controllers.cues import Cue
from controllers.frame import Frame
from controllers.geometry import Array, length
from controllers.robot import HEAD

if TYPE_CHECKING:
    from controllers.senses import Senses

MEMORY = 0.6  # s for which a sighting or a frame stands in for newer ones
CENTRED = math.radians(2.5)  # how near the optical axis a blob must be for the fovea
FOVEA_MARGIN = 0.025  # m of room round a blob, for the parts that the wide view missed


@dataclass(frozen=True, eq=False)
class Sighting:
    """Where a cue was last seen, or that it was not."""

    time: float
    blob: Blob | None
    scene: list[Blob]  # everything in the same frame
    final: bool  # false while a better look is still to come


class Vision:
    """Takes frames only when a signal asks, and at most one of each view per camera period."""

    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        self._head = senses.body.head
        self._exposure = -1
        self._scenes: dict[float, list[Blob] | None] = {}
        self._asked: set[Cue] = set()
        self._sightings: dict[Cue, Sighting] = {}
        self._wide_frames: deque[Frame] = deque(maxlen=round(MEMORY / self._head.frame_period))

    def sight(self, cue: Cue) -> Sighting | None:
        """The newest sighting of a cue; None until the camera has had a chance to see it."""
        now = self._senses.time
        exposure = int(now / self._head.frame_period + 1e-6)
        if exposure != self._exposure:
            self._exposure, self._scenes, self._asked = exposure, {}, set()
        last = self._sightings.get(cue)
        if last and now - last.time > MEMORY:
            last = None
        if cue in self._asked:
            return last
        self._asked.add(cue)
        if sighting := self._look(cue, last.blob if last else None):
            self._sightings[cue] = sighting
        return sighting or last

    def wide_frame_before(self, time: float) -> Frame | None:
        """The newest wide frame taken by `time`, if it is still remembered."""
        recent = (f for f in reversed(self._wide_frames) if time - MEMORY < f.time <= time)
        return next(recent, None)

    def _look(self, cue: Cue, last: Blob | None) -> Sighting | None:
        pose = self._head.camera_to_world(*self._senses.reading.positions[HEAD])
        field = self._fovea_for(last, pose) if cue.foveal and last else None
        scene = self._scene(field or self._head.wide)
        blobs = None if scene is None else cue.select(scene, self._senses)
        if scene is None or blobs is None:
            return None
        if last:  # stay with the same thing
            blob = min(blobs, key=lambda b: length(b.centre - last.centre), default=None)
        else:
            blob = min(blobs, key=lambda b: _off_axis(b.centre, pose), default=None)
        whole = field is not None and blob and (not blob.clipped or field >= self._head.fovea[1])
        return Sighting(self._senses.time, blob, scene, final=bool(whole) or not cue.foveal)

    def _fovea_for(self, blob: Blob, camera_to_world: Array) -> float | None:
        """The field that frames a blob, or None while the head is still turning to it."""
        if _off_axis(blob.centre, camera_to_world) > CENTRED:
            return None
        local = (blob.points - camera_to_world[:3, 3]) @ camera_to_world[:3, :3]
        extent = ((abs(local[:, :2]) + FOVEA_MARGIN) / local[:, 2:]).max(axis=0)
        width, height = self._head.resolution
        field = 2 * math.atan(max(extent[0], extent[1] * width / height))
        return float(np.clip(field, *self._head.fovea))

    def _scene(self, field: float) -> list[Blob] | None:
        if field not in self._scenes:
            frame = self._senses.robot.frame(field)
            self._scenes[field] = frame and segment(frame, self._senses.body.table_height)
            if frame and field == self._head.wide:
                self._wide_frames.append(frame)
        return self._scenes[field]


def _off_axis(point: Array, camera_to_world: Array) -> float:
    ray = point - camera_to_world[:3, 3]
    return math.acos(min(1.0, float(ray @ camera_to_world[:3, 2]) / length(ray)))
