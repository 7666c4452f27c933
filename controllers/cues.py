"""Visual cues: what makes a blob worth attending to."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Protocol

import numpy as np

from controllers.blobs import Blob
from controllers.colours import COLOURS
from controllers.errors import spelling
from controllers.features import Feature, bulk, extremes

if TYPE_CHECKING:
    from controllers.senses import Senses

SLICE = 0.008  # m
SMALLEST_PATCH = 0.6e-4  # m²
MOTION_BASELINES = (0.19, 0.45)  # s between compared frames; the longer shows a thing that recedes
MOTION_MARGIN = 0.015  # m that a surface must have advanced
MOVED_PIXELS = 3
IN_HAND = 0.04  # m from the fingertips within which a blob is what they hold


class Cue(Protocol):
    """Picks blobs out of a frame. It must be hashable, and `str` of it names it in messages."""

    foveal: ClassVar[bool]  # whether it is measured in the fovea once the head has centred it

    def select(self, blobs: list[Blob], senses: Senses) -> list[Blob] | None:
        """The blobs that show the cue, or None if it is too soon to tell."""


@dataclass(frozen=True)
class Shape:
    """Anything that stands above the table. Its subclasses are aspects of such a thing."""

    foveal: ClassVar[bool] = True

    def select(self, blobs: list[Blob], senses: Senses) -> list[Blob]:
        return [part for blob in blobs if (part := self.part(blob))]

    def part(self, thing: Blob) -> Blob | None:
        return thing

    def feature(self, part: Blob, table_height: float) -> Feature:
        """Pixels' centres fall short of the edges by half a pixel each, so that is added."""
        found = part.feature
        return replace(found, scale=found.scale + part.pixel, breadth=found.breadth + part.pixel)

    def measure(self, thing: Blob, table_height: float) -> Feature | None:
        part = self.part(thing)
        return self.feature(part, table_height) if part else None

    def __str__(self) -> str:
        return "shape on the table"


@dataclass(frozen=True)
class Top(Shape):
    """The highest slice of a thing."""

    def part(self, thing: Blob) -> Blob:
        return thing.part(thing.points[:, 2] > thing.feature.z - SLICE)


@dataclass(frozen=True)
class Bulk(Shape):
    """The middle of a thing's volume. Beside its outline, that tells one end from the other."""

    def feature(self, part: Blob, table_height: float) -> Feature:
        return bulk(part.points, table_height)


@dataclass(frozen=True)
class Tip(Shape):
    """What sticks out farthest from a thing's bulk, as a handle does. Its scale is how far."""

    def feature(self, part: Blob, table_height: float) -> Feature:
        distances = np.hypot(*(part.points[:, :2] - bulk(part.points, table_height).position[:2]).T)
        farthest = float(extremes(distances)[1])
        x, y, z = part.points[distances > farthest - SLICE].mean(axis=0).tolist()
        return Feature(x, y, z, 0.0, farthest)


@dataclass(frozen=True)
class Colour(Shape):
    """The patches of one named colour on a thing."""

    name: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", spelling(self.name, COLOURS, "colour"))

    def part(self, thing: Blob) -> Blob | None:
        coloured = thing.colours == COLOURS.index(self.name)
        least = SMALLEST_PATCH / thing.pixel**2
        if coloured.sum() < least:
            return None
        speckled = thing.part(coloured)
        pieces = speckled.pieces()
        kept = [piece for piece in pieces if len(piece) >= max(least, len(pieces[0]) / 4)]
        return speckled.part(np.concatenate(kept)) if kept else None

    def feature(self, part: Blob, table_height: float) -> Feature:
        """At its mean height, which tells a painted top from a thing that is painted all over."""
        return replace(super().feature(part, table_height), z=float(part.points[:, 2].mean()))

    def __str__(self) -> str:
        return f"{self.name} patch"


@dataclass(frozen=True)
class Motion:
    """A blob that fills space which was empty a moment ago, however the head has turned since."""

    foveal: ClassVar[bool] = False

    def select(self, blobs: list[Blob], senses: Senses) -> list[Blob] | None:
        frames = (senses.vision.wide_frame_before(senses.time - ago) for ago in MOTION_BASELINES)
        if not (earlier := list(filter(None, frames))):
            return None if blobs else []
        return [
            blob
            for blob in blobs
            if any(
                frame.sees_through(blob.points, MOTION_MARGIN).sum() >= MOVED_PIXELS
                for frame in earlier
            )
        ]

    def __str__(self) -> str:
        return "motion"


@dataclass(frozen=True)
class Held:
    """The blob between the fingers."""

    foveal: ClassVar[bool] = False

    def select(self, blobs: list[Blob], senses: Senses) -> list[Blob]:
        hand = senses.hand_position
        return [b for b in blobs if np.linalg.norm(b.points - hand, axis=1).min() < IN_HAND]

    def __str__(self) -> str:
        return "held object"


ASPECTS: dict[str, Shape] = {
    "shape": Shape(),
    "top": Top(),
    "bulk": Bulk(),
    "tip": Tip(),
    **{name: Colour(name) for name in COLOURS},
}
