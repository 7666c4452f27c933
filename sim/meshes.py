"""Meshes as PyBullet needs them, made once from users' files and kept in the user's cache."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from controllers.errors import SearchtrackError
from controllers.geometry import Array

FORMATS = (".obj", ".stl", ".dae")
LARGEST_MESH = 100 * 2**20  # bytes, of a mesh, a material file or a texture
RECIPE = b"4"  # changes whenever the same file would be made into something else
Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Solid:
    """A mesh as convex pieces, in its file's units."""

    file: Path
    convex: bool  # whether the pieces are true to the mesh, or fill hollows in
    volume: float
    centre: Triple
    low: Triple
    high: Triple

    @property
    def corners(self) -> Array:
        return np.array(list(product(*zip(self.low, self.high, strict=True))))


@dataclass(frozen=True)
class Skin:
    """The part of a mesh that has one material."""

    file: Path
    colour: Triple | None  # None if it has a texture, or no colour of its own


def solid(path: Path, decomposed: bool = False) -> Solid:
    """Its hulls or, at some seconds' cost the first time, its convex decomposition."""
    folder, facts = _made("decomposition" if decomposed else "hulls", path, _stamp(path))
    return Solid(folder / "solid.obj", **facts)


def skins(path: Path, grain: float) -> list[Skin]:
    """Its parts, without detail finer than `grain`, in its file's units."""
    folder, colours = _made("skins", path, _stamp(path), grain)
    return [Skin(folder / f"{number}.obj", colour) for number, colour in enumerate(colours)]


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=1024)
def _made(recipe: str, path: Path, stamp: tuple[int, int], *settings: float) -> tuple[Path, Any]:
    """The folder that a recipe fills from a mesh, and the facts that it returns."""
    if path.suffix.casefold() not in FORMATS:
        raise SearchtrackError(f"{path}: a mesh must be one of {', '.join(FORMATS)}")
    files = _with_materials(path) if recipe == "skins" else {path.name: _read(path)}
    digest = hashlib.sha256(RECIPE + f"{path.suffix}{settings}".encode())
    for data in files.values():
        digest.update(hashlib.sha256(data).digest())

    def fill(folder: Path) -> Any:
        from sim import conversion  # trimesh takes a second to import

        return getattr(conversion, recipe)(conversion.load(path, files), folder, *settings)

    return _cached(f"{recipe}-{digest.hexdigest()[:32]}", fill)


def _cached(name: str, fill: Callable[[Path], Any]) -> tuple[Path, Any]:
    """A folder appears whole or not at all, and only one process does the work."""
    from platformdirs import user_cache_path

    cache = user_cache_path("searchtrack") / "meshes"
    folder = cache / name
    try:
        if not folder.is_dir():
            from filelock import FileLock

            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / f"{name}.lock"), tempfile.TemporaryDirectory(dir=cache) as draft:
                if not folder.is_dir():
                    made = Path(draft, name)
                    made.mkdir()
                    (made / "facts.json").write_text(json.dumps(fill(made)))
                    made.rename(folder)
        return folder, json.loads((folder / "facts.json").read_text())
    except (OSError, json.JSONDecodeError) as error:
        raise SearchtrackError(
            f"the mesh cache {cache} cannot be used ({error}); delete it, or set XDG_CACHE_HOME"
        ) from None


def _with_materials(path: Path) -> dict[str, bytes]:
    """A mesh, then the material files and textures that it names, by those names."""
    files = {path.name: _read(path)}
    for library in _named(rb"^[ \t]*mtllib[ \t]+(.+)", files[path.name]):
        if found := _beside(path, library):  # a mesh is often passed on without it
            files[library] = _read(found)
            for texture in _named(rb"^[ \t]*map_Kd[ \t]+(.+)", files[library]):
                if not (image := _beside(found, texture)):
                    raise SearchtrackError(f'{found}: no texture file "{texture}"')
                files[texture] = _read(image)
    for texture in _named(rb"<init_from>([^<]+\.(?:png|jpe?g))<", files[path.name]):
        if image := _beside(path, texture):
            files[texture] = _read(image)
    return files


def _named(pattern: bytes, data: bytes) -> list[str]:
    lines = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    names = re.findall(pattern, lines, re.MULTILINE | re.IGNORECASE)
    return list(dict.fromkeys(name.decode(errors="replace").strip() for name in names))


def _beside(path: Path, name: str) -> Path | None:
    """Exporters write paths of the computer that they ran on, in any case, and after options."""
    name = name.replace("\\", "/").strip('"')
    if os.path.isfile(path.parent / name):  # noqa: PTH113, as Path raises on a name too long
        return path.parent / name
    ends = (name.rpartition("/")[2].casefold(), name.rpartition(" ")[2].casefold())
    siblings = sorted(path.parent.iterdir())
    return next(
        (file for file in siblings if file.name.casefold() in ends and file.is_file()), None
    )


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_MESH:
            raise SearchtrackError(f"{path}: larger than the limit of {LARGEST_MESH >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise SearchtrackError(f"{path}: {error.strerror}") from None
