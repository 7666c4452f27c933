"""Visual cues: what makes a blob worth attending to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Protocol

import numpy as np

from controllers.blobs import Blob
from controllers.colours import COLOURS, colour_indices
from controllers.errors import spelling

if TYPE_CHECKING:
    from controllers.senses import Senses

MOTION_BASELINE = 0.19  # s between the frames that are compared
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
    """Anything that stands above the table."""

    foveal: ClassVar[bool] = True

    def select(self, blobs: list[Blob], senses: Senses) -> list[Blob]:
        return blobs

    def __str__(self) -> str:
        return "shape on the table"


@dataclass(frozen=True)
class Colour:
    """A patch of one named colour on something above the table."""

    name: str
    foveal: ClassVar[bool] = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", spelling(self.name, COLOURS, "colour"))

    def select(self, blobs: list[Blob], senses: Senses) -> list[Blob]:
        wanted = COLOURS.index(self.name)
        patches = (blob.part(colour_indices(blob.colours) == wanted).pieces() for blob in blobs)
        return [pieces[0] for pieces in patches if pieces]

    def __str__(self) -> str:
        return f"{self.name} patch"


@dataclass(frozen=True)
class Motion:
    """A blob that fills space which was empty a moment ago, however the head has turned since."""

    foveal: ClassVar[bool] = False

    def select(self, blobs: list[Blob], senses: Senses) -> list[Blob] | None:
        earlier = senses.vision.wide_frame_before(senses.time - MOTION_BASELINE)
        if earlier is None:
            return None
        return [
            blob
            for blob in blobs
            if earlier.sees_through(blob.points, MOTION_MARGIN).sum() >= MOVED_PIXELS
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
