"""Finding the robots and objects that a file names: bundled ones, or paths."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pybullet_data

from controllers.errors import SearchtrackError, choose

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
    # os.path answers for any text, where Path raises on an unknown user or an overlong name.
    path = Path(os.path.expanduser(source.strip().replace("\\", "/")))  # noqa: PTH111
    if path.parts[:1] == ("pybullet_data",):
        folder = Path(pybullet_data.getDataPath()).parent
    if not os.path.isfile(folder / path):  # noqa: PTH113
        raise SearchtrackError(f'no {kind} file "{folder / path}"')
    return folder / path


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put a file or a key before the message of any bad input that is met."""
    try:
        yield
    except SearchtrackError as error:
        raise SearchtrackError(f"{place}: {error}") from None
