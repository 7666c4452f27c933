"""Where learned models are looked up: the user's folder first, then the bundled ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from controllers.errors import SearchtrackError, choose, spelling
from models.schema import SchemaModel
from models.storage import Stored

if TYPE_CHECKING:
    from models.catalogue import Catalogue
    from models.objects import ObjectModel

S = TypeVar("S", bound=Stored)

BUNDLED = Path(__file__).parent / "bundled"
OWN_ODDS = 10.0  # prior odds of a user's object over a bundled one, which may be its twin


class Library:
    """A folder holds `schemas/NAME.json` and `objects/NAME.json`."""

    def __init__(self, folder: Path | str | None = None) -> None:
        if folder is not None and not Path(folder).is_dir():
            raise SearchtrackError(f"{folder}: no such folder of models")
        self.folders = [BUNDLED] if folder is None else [BUNDLED, Path(folder)]
        self.unsaved: dict[str, SchemaModel] = {}  # being learned, and so ahead of every file
        self._schemas: dict[str, SchemaModel] = {}
        self._catalogue: Catalogue | None = None

    def files(self, kind: str) -> dict[str, Path]:
        return {p.stem: p for f in self.folders for p in sorted((f / kind).glob("[!.]*.json"))}

    def schema(self, name: str) -> SchemaModel:
        if name in self.unsaved:
            return self.unsaved[name]
        if name not in self._schemas:
            path = choose(name, self.files("schemas"), "learned schema")
            self._schemas[name] = _read(SchemaModel, path)
        return self._schemas[name]

    def schemas(self) -> dict[str, SchemaModel]:
        return {name: self.schema(name) for name in self.files("schemas")}

    def object_names(self, words: Sequence[str]) -> list[str]:
        """The learned objects that some words name, whatever their letter case."""
        try:
            return [spelling(word, self._objects, "model of") for word in words]
        except SearchtrackError as error:
            raise SearchtrackError(f"{error} (`searchtrack learn object` makes one)") from None

    def object(self, name: str) -> "ObjectModel":
        from models.objects import ObjectModel

        (name,) = self.object_names([name])
        return _read(ObjectModel, self._objects[name]).model_copy(update={"name": name})

    def catalogue(self) -> "Catalogue":
        """Every object's network, compiled. The last is kept for as long as no file changes."""
        from models.catalogue import Catalogue
        from models.network import network

        if self._catalogue is None:
            key = tuple((path, _stamp(path)) for path in self._objects.values())
            if key not in _compiled:
                odds = {n: OWN_ODDS for n, p in self._objects.items() if p.parents[1] != BUNDLED}
                graph = network(map(self.object, self._objects), odds)
                _compiled.clear()
                _compiled[key] = Catalogue(graph)
            self._catalogue = _compiled[key]
        return self._catalogue

    @cached_property
    def _objects(self) -> dict[str, Path]:
        return self.files("objects")

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Make this the library that nodes are built against."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_compiled: dict[object, "Catalogue"] = {}
_current: ContextVar[Library | None] = ContextVar("library", default=None)


def current_library() -> Library:
    return _current.get() or Library()


def _read(kind: type[S], path: Path) -> S:
    return cast(S, _read_once(kind, path, _stamp(path)))


def _stamp(path: Path) -> tuple[int, int] | None:
    status = path.stat() if path.exists() else None
    return status and (status.st_mtime_ns, status.st_ino)


@lru_cache(maxsize=4096)
def _read_once(kind: type[Stored], path: Path, stamp: object) -> Stored:
    return kind.read(path)
