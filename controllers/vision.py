"""Attention: notice a cue in the wide view, then measure it in the fovea."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from controllers.blobs import Blob, segment
from controllers.conditioning import condition, obstructed, tilt_error
from controllers.cues import Cue, Held
from controllers.frame import Frame
from controllers.geometry import Array, length
from controllers.guide import Guide
from controllers.robot import HEAD

if TYPE_CHECKING:
    from controllers.senses import Senses

MEMORY = 0.6  # s for which a sighting or a frame stands in for newer ones
CENTRED = math.radians(1)  # how near to the optical axis a thing must reach, for the fovea
CHANGE = (0.012, 0.25, 0.04)  # in depth (m), in colour, and the share of a thing that shows it
BLIND = "the camera gave no usable frame"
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
        self._frames: dict[float, Frame | None] = {}
        self._asked: set[tuple[Cue, Guide]] = set()
        self._sightings: dict[tuple[Cue, Guide], Sighting] = {}
        self._tilt_error = 0.0
        self._failed = -math.inf  # when a frame was asked for in vain, unless one has come since
        self._wide_frames: deque[Frame] = deque(maxlen=round(MEMORY / self._head.frame_period))
        self.surroundings: list[Blob] = []  # everything in the newest wide view

    @property
    def blind(self) -> bool:
        """Whether the frame that was last asked for, just now, was dropped or obstructed."""
        return self._senses.time - self._failed < MEMORY

    def sight(self, cue: Cue) -> Sighting | None:
        """The newest sighting of a cue; None until the camera has had a chance to see it."""
        self._expose()
        key = cue, self._senses.guide
        if key not in self._asked:
            self._asked.add(key)
            last = self._sightings.get(key)
            if sighting := self._look(cue, last.blob if last else None):
                self._sightings[key] = sighting
        return self._sightings.get(key)

    def scan(self) -> list[Blob] | None:
        """Everything in a recent wide view; None until there is one."""
        self._expose()
        self._scene(self._head.wide)
        return self.surroundings if self.wide_frame_before(self._senses.time) else None

    def closer(self, thing: Blob) -> Blob | None:
        """A foveal view of a thing, if it can be had without turning the head."""
        field = self._fovea_for(thing, self._pose(), within=self._head.fovea[1] / 4)
        scene = self._scene(field) if field else None
        return min(scene or [], key=lambda b: length(b.centre - thing.centre), default=None)

    def has_changed(self, thing: Blob) -> bool | None:
        """Whether a thing is no longer as it was seen; None if the camera cannot say now."""
        self._expose()
        field = self._fovea_for(thing, self._pose(), CENTRED)
        if (frame := self._frame(field) if field else None) is None:
            return None
        colours = thing.frame.colour[thing.rows, thing.columns]
        changed = frame.sees_through(thing.points, CHANGE[0])
        changed |= frame.recolours(thing.points, colours, CHANGE[1])
        return bool(changed.mean() > CHANGE[2])

    def wide_frame_before(self, time: float) -> Frame | None:
        """The newest wide frame taken by `time`, if it is still remembered."""
        recent = (f for f in reversed(self._wide_frames) if time - MEMORY < f.time <= time)
        return next(recent, None)

    def _expose(self) -> None:
        now = self._senses.time
        exposure = int(now / self._head.frame_period + 1e-6)
        if exposure != self._exposure:
            self._exposure, self._frames, self._asked = exposure, {}, set()
            self._sightings = {k: s for k, s in self._sightings.items() if now - s.time <= MEMORY}

    def _pose(self) -> Array:
        return self._head.camera_to_world(*self._senses.reading.positions[HEAD])

    def _scene(self, field: float, in_hand: bool = False) -> list[Blob] | None:
        if (frame := self._frame(field)) is None:
            return None
        senses = self._senses
        scene = segment(frame, senses.body.table_height, None if in_hand else senses.carried)
        if field == self._head.wide and not in_hand:
            self.surroundings = scene
        return scene

    def _look(self, cue: Cue, last: Blob | None) -> Sighting | None:
        senses, pose = self._senses, self._pose()
        thing = last.whole if last else senses.guide.focus
        field = self._fovea_for(thing, pose, CENTRED) if cue.foveal and thing else None
        scene = self._scene(field or self._head.wide, in_hand=isinstance(cue, Held))
        if scene is None:
            return None
        blobs = cue.select([blob for blob in scene if senses.guide.wanted(blob)], senses)
        if blobs is None:
            return None
        if last:  # stay with the same thing
            blob = min(blobs, key=lambda b: length(b.centre - last.centre), default=None)
        else:
            blob = min(blobs, key=lambda b: _off_axis(b.centre, pose), default=None)
        framed = field and blob and (not blob.whole.clipped or field >= self._head.fovea[1])
        return Sighting(senses.time, blob, scene, final=bool(framed) or not cue.foveal)

    def _fovea_for(self, thing: Blob, camera_to_world: Array, within: float) -> float | None:
        """The field that frames a thing, or None while the head is still turning to it."""
        local = (thing.points - camera_to_world[:3, 3]) @ camera_to_world[:3, :3]
        if local[:, 2].min() <= 0:
            return None
        slopes = local[:, :2] / local[:, 2:]
        low, high = slopes.min(axis=0), slopes.max(axis=0)
        if max(*low, *-high) > within:
            return None
        extent = np.maximum(high, -low) + FOVEA_MARGIN / local[0, 2]
        width, height = self._head.resolution
        field = 2 * math.atan(max(extent[0], extent[1] * width / height))
        return min(max(field, self._head.fovea[0]), self._head.fovea[1])

    def _frame(self, field: float) -> Frame | None:
        """None if it was dropped, or shows only something in front of the lens."""
        if field not in self._frames:
            frame = self._senses.robot.frame(field)
            if frame and np.isinf(frame.depth).any():  # as some cameras say "no return"
                frame = replace(frame, depth=np.where(np.isinf(frame.depth), np.nan, frame.depth))
            frame = None if not frame or obstructed(frame) else self._fit(frame, field)
            self._frames[field], self._failed = frame, -math.inf if frame else self._senses.time
        return self._frames[field]

    def _fit(self, frame: Frame, field: float) -> Frame:
        table_height, wide = self._senses.body.table_height, field == self._head.wide
        # A narrow view may be filled by a flat thing, which would pass for the table.
        broad = wide or field >= self._head.fovea[1]
        if broad and (error := tilt_error(frame, table_height)) is not None:
            self._tilt_error = error
        frame = condition(frame, self._tilt_error, table_height)
        if wide:
            self._wide_frames.append(frame)
        return frame


def _off_axis(point: Array, camera_to_world: Array) -> float:
    ray = point - camera_to_world[:3, 3]
    return math.acos(min(1.0, float(ray @ camera_to_world[:3, 2]) / length(ray)))
