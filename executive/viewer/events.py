"""What a run tells those who watch it. These are also a recording's messages: see docs/viewer.md.

Every `time` is robot time at the end of a tick. Lengths are metres, and angles radians.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from controllers.geometry import Array

Mark = Literal["X", "-", "0", "1"]
Pixels = Annotated[int, Field(ge=0, le=65535)]
Point = tuple[float, float, float]
Pose = tuple[float, float, float, float, float, float, float]  # x, y, z, quaternion x, y, z, w

LONGEST_TEXT = 500  # characters


@dataclass(frozen=True)
class Opening:
    """What it takes to repeat the run."""

    time: float
    tree: str
    seed: int
    command: str
    versions: dict[str, str]


@dataclass(frozen=True)
class Node:
    name: str
    kind: str
    parent: int  # an earlier node's index; -1 for the root
    schema: bool
    planner: bool = False  # it picks among children of its own making


@dataclass(frozen=True)
class Outline:
    """The tree, depth first."""

    time: float
    nodes: list[Node]


@dataclass(frozen=True)
class Shape:
    kind: Literal["box", "sphere", "cylinder", "capsule", "mesh"]
    size: Point  # sides; radius; length and radius; or a mesh's scale
    pose: Pose  # in its link
    colour: tuple[float, float, float, float]
    mesh: int | None  # an index into the layout's meshes


@dataclass(frozen=True)
class Link:
    object: str | None  # None for the table and the robot
    shapes: list[Shape]


@dataclass(frozen=True)
class Layout:
    """The scene, with all that is needed to draw it."""

    time: float
    joints: list[str]
    links: list[Link]
    meshes: list[dict[str, bytes]]  # each a mesh file, then its materials and textures


@dataclass(frozen=True)
class Changes:
    """The nodes whose state or message is new: index, state and message."""

    time: float
    nodes: list[tuple[int, Mark, str]]


@dataclass(frozen=True)
class Board:
    """The blackboard's entries that are new, as text; None for one that was removed."""

    time: float
    entries: dict[str, str | None]


@dataclass(frozen=True)
class Note:
    """A line of the run's account, or something that a watcher did, whose mark is "!"."""

    time: float
    node: str
    mark: str
    message: str


@dataclass(frozen=True)
class Round:
    """A planner's decision."""

    time: float
    node: str
    choice: str
    why: str
    information: dict[str, float]  # nats, for each candidate
    entropy: float  # nats
    predicted_success: float
    identity: dict[str, float]
    goal_samples: list[tuple[float, float, float, float]]  # x, y, z, θ


@dataclass(frozen=True)
class Prior:
    """Where a running search of the table may yet look. It is empty when none is running."""

    time: float
    samples: list[Point]  # x, y, probability
    goal: tuple[float, float] | None


@dataclass(frozen=True)
class Target:
    cue: str
    tracked: bool  # in the fovea, and not merely noticed
    outline: list[tuple[Pixels, Pixels]]  # columns and rows of the corners of its pixels' hull


@dataclass(frozen=True)
class Picture:
    """A frame that the robot took."""

    time: float
    width: Pixels
    height: Pixels
    field: float
    jpeg: bytes
    targets: list[Target]


@dataclass(frozen=True)
class Poses:
    """Where everything truly is. It is the last event of a tick."""

    time: float
    joints: list[float]
    objects: dict[str, Pose]
    camera: Pose  # x is right, y down and z forward
    packed: bytes  # every link's pose, as little-endian float32: as text they cost too much

    @property
    def links(self) -> Array:
        return np.frombuffer(self.packed, "<f4").reshape(-1, 7)


@dataclass(frozen=True)
class Ending:
    time: float
    status: Literal["SUCCESS", "FAILURE", "INTERRUPTED", "ERROR"]
    goal_met: bool | None
    lines: list[str]


Event = (
    Opening | Outline | Layout | Changes | Board | Note | Round | Prior | Picture | Poses | Ending
)
Listener = Callable[[Event], None]


def one_line(words: object, longest: int | None = LONGEST_TEXT) -> str:
    """Users' text, without the line breaks and control codes that would act on a terminal."""
    text = str(words)
    if longest and len(text) > longest:
        text = text[: longest - 1] + "…"
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
