"""The scene file: a robot, objects, events and a goal. Metres and degrees; see docs/scenes.md."""

import math
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PrivateAttr,
    model_validator,
)

from controllers.errors import SearchtrackError, spelling
from controllers.files import Section, read_file, validate
from sim.sources import blaming

MOST_OBJECTS, MOST_EVENTS = 50, 1000
ACTIONS = ("move", "knock", "remove", "block")


def _fold(word: Any) -> Any:
    return word.strip().casefold() if isinstance(word, str) else word


def _random_is_none(pose: Any) -> Any:
    if isinstance(pose, dict | Pose | None):
        return pose
    if _fold(pose) != "random":
        raise ValueError(
            f'should be "random" or like {{ x = 0.5, y = 0, yaw = 90 }}, not {pose!r:.40}'
        )
    return None


def _lifted_is_none(time: Any) -> Any:
    if isinstance(time, str) and _fold(time) != "lifted":
        raise ValueError(f'should be a number of seconds or "lifted", not {time!r:.40}')
    return None if isinstance(time, str) else time


class Pose(Section):
    x: float
    y: float
    yaw: float = 0.0

    def check_reach(self, reach: tuple[float, float]) -> None:
        if self.x < 0 or not reach[0] <= math.hypot(self.x, self.y) <= reach[1]:
            raise SearchtrackError(
                f"({self.x:g}, {self.y:g}) is out of reach; the arm works in front of its base "
                f"(x ≥ 0), from {reach[0]:g} to {reach[1]:g} m away"
            )


Placement = Annotated[Pose | None, BeforeValidator(_random_is_none)]


class Camera(Section):
    depth_noise: float = Field(default=0.001, ge=0, le=0.05)
    colour_noise: float = Field(default=0.01, ge=0, le=1)
    dropped_frames: float = Field(default=0.0, ge=0, le=1)
    light: float = Field(default=1.0, ge=0, le=10)  # a factor on the brightness
    calibration_error: float = Field(
        default=0.0, ge=0, le=30
    )  # ° between its true and its believed aim


class Orbit(Section):
    radius: float = Field(default=0.08, ge=0.001, le=1)
    speed: float = Field(default=0.15, gt=0, le=10)


class SceneObject(Section):
    source: str
    pose: Placement = None
    scale: float = Field(default=1.0, ge=1e-6, le=1000)
    mass: float | None = Field(default=None, ge=1e-4, le=1000)
    friction: float | None = Field(default=None, ge=0, le=10)
    mass_factor: float = Field(default=1.0, ge=0.01, le=100)
    friction_factor: float = Field(default=1.0, ge=0, le=100)
    fixed: bool = False
    rest: Annotated[Literal["upright", "any"], BeforeValidator(_fold)] = "upright"
    orbit: Orbit | None = None

    @model_validator(mode="after")
    def _can_tumble(self) -> Self:
        if self.rest == "any" and (self.fixed or self.orbit):
            raise ValueError(
                'rest = "any" needs an object that can fall, not a fixed or orbiting one'
            )
        return self


class Event(Section):
    """One disturbance: at a robot time, or as soon as its object (else any) has been lifted."""

    at: Annotated[NonNegativeFloat | None, BeforeValidator(_lifted_is_none)]
    move: str | None = None
    to: Placement = None
    knock: str | None = None
    remove: str | None = None
    block: PositiveFloat | None = None  # s for which something covers the lens

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(getattr(self, action) is not None for action in ACTIONS) != 1:
            raise ValueError(f"needs exactly one of {', '.join(ACTIONS)}")
        if self.to and self.move is None:
            raise ValueError('"to" belongs with "move"')
        return self

    @property
    def action(self) -> str:
        return next(action for action in ACTIONS if getattr(self, action) is not None)

    @property
    def object(self) -> str | None:
        return None if self.block else getattr(self, self.action)


class Goal(Section):
    """Everything that is given must hold."""

    lifted: str | None = None
    inside: dict[str, str] = {}
    on: dict[str, str] = {}
    at: dict[str, tuple[float, float]] = {}
    watched: str | None = None
    examined: str | None = None
    recognised: str | None = None  # the tree's answer, which need not name an object here

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not any(value for _, value in self):
            raise ValueError(f"is empty; give one of {', '.join(type(self).model_fields)}")
        return self

    def names(self) -> list[tuple[str, str]]:
        """Every object that it mentions, with the key that does."""
        found: list[tuple[str, str]] = []
        for key, value in self:
            if key == "recognised":
                continue
            mentioned = [*value, *value.values()] if isinstance(value, dict) else [value]
            found += [(key, name) for name in mentioned if isinstance(name, str)]
        return found


class Scene(Section):
    robot: str = "panda"
    camera: Camera = Camera()
    objects: dict[str, SceneObject] = Field(default={}, max_length=MOST_OBJECTS)
    events: list[Event] = Field(default=[], max_length=MOST_EVENTS)
    goal: Goal | None = None
    _path: Path = PrivateAttr(Path("scene"))

    @classmethod
    def read(cls, path: Path) -> "Scene":
        scene = read_file(path, cls)
        scene._path = path
        events = enumerate(scene.events, 1)
        mentions = [
            (f"events[{n}].{e.action}", e.object) for n, e in events if e.object is not None
        ]
        mentions += [(f"goal.{k}", name) for k, name in (scene.goal.names() if scene.goal else [])]
        for place, name in mentions:
            with scene.at(place):
                spelling(name, scene.objects, "object")
        return scene

    @classmethod
    def of(cls, objects: dict[str, Any], robot: str, path: Path) -> "Scene":
        """A scene of these objects, as if it had been read from `path`."""
        scene = validate({"objects": objects, "robot": robot}, cls, path)
        scene._path = path
        return scene

    @property
    def folder(self) -> Path:
        """Where the paths in it start from."""
        return self._path.parent

    def check_reach(self, reach: tuple[float, float]) -> None:
        poses = [(f"objects.{name}.pose", spec.pose) for name, spec in self.objects.items()]
        poses += [(f"events[{n}].to", event.to) for n, event in enumerate(self.events, 1)]
        for place, pose in poses:
            if pose:
                with self.at(place):
                    pose.check_reach(reach)

    def at(self, place: str) -> AbstractContextManager[None]:
        """Blame a key of the file for any bad input that is met."""
        return blaming(f"{self._path}: {place}")
