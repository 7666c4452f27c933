"""Where learned models are looked up: the user's folder first, then the bundled ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

from controllers.errors import SearchtrackError, choose
from models.schema import SchemaModel
from models.storage import Stored

S = TypeVar("S", bound=Stored)

BUNDLED = Path(__file__).parent / "bundled"


class Library:
    """A folder holds `schemas/NAME.json`."""

    def __init__(self, folder: Path | str | None = None) -> None:
        if folder is not None and not Path(folder).is_dir():
            raise SearchtrackError(f"{folder}: no such folder of models")
        self.folders = [BUNDLED] if folder is None else [BUNDLED, Path(folder)]
        self.unsaved: dict[str, SchemaModel] = {}  # being learned, and so ahead of every file

    def files(self, kind: str) -> dict[str, Path]:
        return {p.stem: p for f in self.folders for p in sorted((f / kind).glob("[!.]*.json"))}

    def schema(self, name: str) -> SchemaModel:
        if name in self.unsaved:
            return self.unsaved[name]
        return _read(SchemaModel, choose(name, self.files("schemas"), "learned schema"))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Make this the library that nodes are built against."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Library | None] = ContextVar("library", default=None)


def current_library() -> Library:
    return _current.get() or Library()


def _read(kind: type[S], path: Path) -> S:
    stamp = path.stat() if path.exists() else None
    return cast(S, _read_once(kind, path, stamp and (stamp.st_mtime_ns, stamp.st_ino)))


@lru_cache(maxsize=4096)
def _read_once(kind: type[Stored], path: Path, stamp: object) -> Stored:
    return kind.read(path)
