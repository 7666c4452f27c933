"""Finding the robots and objects that a file names: bundled ones, or paths."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pybullet_data

from controllers.errors import SearchtrackError, choose
from controllers.files import expanded

ASSETS = Path(__file__).parent / "assets"


def bundled(kind: str) -> dict[str, Path]:
    """The bundled "robot" or "object" files, by name."""
    return {path.stem: path for path in sorted((ASSETS / f"{kind}s").iterdir())}


def locate(source: str, folder: Path, kind: str) -> Path:
    """A bundled name's file, or else the file at a path."""
    if Path(source).suffix:
        return find(source, folder, kind)
    return choose(source, bundled(kind), f"bundled {kind}")


def find(source: str, folder: Path, kind: str) -> Path:
    """The file at a path that is taken from `folder`, or starts with "pybullet_data/"."""
    path = expanded(source.strip().replace("\\", "/"))
    if path.parts[:1] == ("pybullet_data",):
        folder = Path(pybullet_data.getDataPath()).parent
    if not os.path.isfile(folder / path):  # noqa: PTH113 (pathlib raises on an overlong name)
        if re.search(r"[\b\t\n\f\r]", source):  # what TOML makes of "meshes\bowl.obj"
            raise SearchtrackError(f"no {kind} file {source!r}; write a path with /")
        raise SearchtrackError(f'no {kind} file "{folder / path}"')
    return folder / path


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put a file or a key before the message of any bad input that is met."""
    try:
        yield
    except SearchtrackError as error:
        raise SearchtrackError(f"{place}: {error}") from None
