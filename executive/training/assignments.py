"""One object to learn, in a form that can be sent to another process."""

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from controllers.errors import SearchtrackError
from executive.training.objects import ObjectLesson
from models.catalogue import UNKNOWN
from models.library import Library
from models.objects import ObjectModel
from models.schema import SchemaModel
from sim.scene import Scene
from sim.sources import locate
from sim.world import World

# A name is a file's stem, and a list's item.
_NOT_IN_A_NAME = re.compile(r"^[\W_]+|[^\w .+-]+|\W+$")
LONGEST_NAME = 200  # bytes, so that a file system takes it


@dataclass(frozen=True)
class Assignment:
    source: Path | str  # a path, or a bundled name
    name: str
    scale: float = 1.0
    robot: Path | str = "panda"
    seed: int = 0

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.source, self.robot) if isinstance(path, Path)]

    @property
    def command(self) -> str:
        source = Path(self.source)
        words = [source.name, "--robot", Path(self.robot).name, "--seed", str(self.seed)]
        words += ["--name", self.name] * (self.name != source.stem)
        words += ["--scale", f"{self.scale:g}"] * (self.scale != 1)
        return f"searchtrack learn object {shlex.join(words)}"


def assignments(
    sources: Sequence[str], name: str | None, scale: float, robot: str, seed: int
) -> list[Assignment]:
    """Whatever can be refused without the simulator is, before any work is done."""
    if name is not None and len(sources) > 1:
        raise SearchtrackError("--name names one object, and there are several")
    if name is not None and (not name.strip() or _NOT_IN_A_NAME.search(name.strip())):
        raise SearchtrackError(f'--name "{name}": use letters and digits, with _ . + - between')
    if not 0 < scale < float("inf"):
        raise SearchtrackError(f"--scale must be positive, not {scale:g}")
    work: dict[str, Assignment] = {}
    for source in sources:
        stem = locate(source, Path(), "object").stem
        called = name.strip() if name else _NOT_IN_A_NAME.sub("_", stem).strip("_") or "object"
        if called.casefold() == UNKNOWN:
            raise SearchtrackError(f'{source}: "{UNKNOWN}" is reserved; give it another --name')
        if len(called.encode()) > LONGEST_NAME:
            raise SearchtrackError(f"{source}: the name is too long; give it a shorter --name")
        if twin := work.get(called.casefold()):
            raise SearchtrackError(
                f'{twin.source} and {source} would both be "{called}"; learn each with a --name'
            )
        found = located(source, "object"), called, scale, located(robot, "robot"), seed
        work[called.casefold()] = Assignment(*found)
    return list(work.values())


def learn_object(
    item: Assignment,
    progress: Callable[[int, int], None] = lambda *_: None,
    schemas: Mapping[str, SchemaModel] | None = None,
) -> ObjectModel:
    """`progress` is told how many rests are done, and of how many."""
    library = Library()
    library.unsaved.update(schemas or {})
    spec = {"source": str(item.source), "scale": item.scale}
    scene = Scene.of({item.name: spec}, str(item.robot), Path("scene"))
    with World() as world:
        try:
            world.reset(scene, item.seed)
        except SearchtrackError as error:  # this user gave options, and wrote no scene
            cause = str(error).split(": ", 2)[-1].replace("the scale key (scale = ", "--scale (")
            raise SearchtrackError(cause) from None
        model = ObjectLesson(item.name, world, library, item.seed).learn(progress)
    return model.model_copy(update={"learned_by": item.command})


def located(word: str, kind: str) -> Path | str:
    """A bundled name, or a path that holds from any folder."""
    path = locate(word, Path(), kind)
    return path.absolute() if Path(word).suffix else path.stem
