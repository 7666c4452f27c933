"""The scene file: a robot, objects, events and a goal. Metres and degrees; see docs/scenes.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, PrivateAttr, model_validator

from controllers.errors import SearchtrackError, spelling
from controllers.files import Section, read_file, validate

MOST_OBJECTS = 50


def _fold(word: Any) -> Any:
    return word.strip().casefold() if isinstance(word, str) else word


def _random_is_none(pose: Any) -> Any:
    if isinstance(pose, dict | Pose | None):
        return pose
    if _fold(pose) != "random":
        raise ValueError(f'should be "random" or like {{ x = 0.5, y = 0, yaw = 90 }}, not {pose!r}')
    return None


class Pose(Section):
    x: float
    y: float
    yaw: float = 0.0


Placement = Annotated[Pose | None, BeforeValidator(_random_is_none)]


class Camera(Section):
    depth_noise: float = Field(0.001, ge=0, le=0.05)
    colour_noise: float = Field(0.01, ge=0, le=1)
    dropped_frames: float = Field(0.0, ge=0, le=1)


class Orbit(Section):
    radius: PositiveFloat = 0.08
    speed: PositiveFloat = 0.15


class SceneObject(Section):
    source: str
    pose: Placement = None
    scale: PositiveFloat = 1.0
    mass: PositiveFloat | None = None
    friction: float | None = Field(None, ge=0)
    fixed: bool = False
    rest: Annotated[Literal["upright", "any"], BeforeValidator(_fold)] = "upright"
    orbit: Orbit | None = None


class Event(Section):
    at: float = Field(ge=0)
    move: str
    to: Placement = None


class Goal(Section):
    """Everything that is given must hold."""

    lifted: str | None = None
    inside: dict[str, str] = {}
    on: dict[str, str] = {}
    at: dict[str, tuple[float, float]] = {}
    watched: str | None = None
    examined: str | None = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not self.names():
            raise ValueError(f"is empty; give one of {', '.join(type(self).model_fields)}")
        return self

    def names(self) -> list[tuple[str, str]]:
        """Every object that it mentions, with the key that does."""
        found: list[tuple[str, str]] = []
        for key, value in self:
            mentioned = [*value, *value.values()] if isinstance(value, dict) else [value]
            found += [(key, name) for name in mentioned if isinstance(name, str)]
        return found


class Scene(Section):
    robot: str = "panda"
    camera: Camera = Camera()
    objects: dict[str, SceneObject] = Field({}, max_length=MOST_OBJECTS)
    events: list[Event] = []
    goal: Goal | None = None
    _path: Path = PrivateAttr(Path("scene"))

    @classmethod
    def read(cls, path: Path) -> "Scene":
        scene = read_file(path, cls)
        scene._path = path
        mentions = [(f"events[{n}].move", e.move) for n, e in enumerate(scene.events, 1)]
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

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Blame a key of the file for any bad input that is met."""
        try:
            yield
        except SearchtrackError as error:
            raise SearchtrackError(f"{self._path}: {place}: {error}") from None
