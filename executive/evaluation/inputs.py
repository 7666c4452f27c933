"""Which files a setup depends on, and whether they are still the same."""

import hashlib
import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from controllers.errors import SearchtrackError

HOME = Path(__file__).parents[2]
PACKAGES = [HOME / name for name in ("controllers", "executive", "models", "sim")]
# Files name others that PyBullet opens for itself, where Python cannot see it.
MENTIONS = {
    ".toml": rb"""^\s*urdf\s*=\s*["'](.+?)["']""",
    ".obj": rb"^[ \t]*mtllib[ \t]+(.+?)\s*$",
    ".mtl": rb"^[ \t]*map_\w+[ \t]+(?:-.*[ \t])?(.+?)\s*$",
    ".dae": rb"<init_from>\s*(?:file://)?(.+?)\s*<",
}


@contextmanager
def noting_reads() -> Iterator[set[Path]]:
    """Fills a set, on leaving, with the user's own files that Python read and did not write."""
    import platformdirs

    opened: list[tuple[Any, ...]] = []
    listening = True

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if listening and event == "open" and not isinstance(arguments[0], int):
            opened.append(arguments)

    sys.addaudithook(hear)
    found: set[Path] = set()
    try:
        yield found
    finally:
        listening = False
    written: set[Path] = set()
    for name, _, flags in opened:
        path = Path(os.fsdecode(name)).absolute()
        with suppress(ValueError):
            path = Path(source_from_cache(str(path))) if path.suffix == ".pyc" else path
        (written if flags & (os.O_WRONLY | os.O_RDWR) else found).add(path)
    own_cache = platformdirs.user_cache_dir("searchtrack") + os.sep
    found -= written
    found -= {p for p in found if _installed(p) or str(p).startswith(own_cache) or not p.is_file()}


def with_dependencies(files: Iterable[Path]) -> list[Path]:
    """These paths, and every file that they name, however indirectly."""
    found: set[Path] = set()
    waiting = [Path(file).expanduser().absolute() for file in files]
    seen: set[tuple[Path, Path]] = set()
    while waiting:
        path = waiting.pop()
        if not path.exists():
            continue
        found.add(path)
        if (place := (path.parent.resolve(), path.resolve())) in seen:
            continue
        seen.add(place)
        if path.is_file():
            waiting += [p for p in _named_by(path) if p.is_file() and not _installed(p)]
    return sorted(found)


def contents(folder: Path) -> Iterator[Path]:
    """Its files at every depth, but for hidden ones and Python's caches."""
    for place, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        yield from (Path(place, name) for name in files if not name.startswith("."))


def digest(files: Iterable[Path]) -> str:
    """Of names and contents but not of places, so that a project may be moved."""
    hashes = set()
    for path in filter(Path.is_file, files):
        with path.open("rb") as file:
            hashes.add((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
    return hashlib.sha256(ascii(sorted(hashes)).encode()).hexdigest()


@cache
def code_digest() -> str:
    """Of searchtrack itself, with its bundled trees, robots, objects and models."""
    return digest(path for package in (*PACKAGES, HOME / "trees") for path in contents(package))


class Sentinel:
    """Every episode reads its files anew, so an edit would mix two setups in one result."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._stamps = {path: _stamp(path) for path in files if path.is_file()}
        self._digests = {path: digest([path]) for path in self._stamps}

    def check(self) -> None:
        for path, stamp in self._stamps.items():
            if (now := _stamp(path)) != stamp:
                if digest([path]) != self._digests[path]:
                    raise SearchtrackError(
                        f"{path} changed during the evaluation, which stops here"
                    )
                self._stamps[path] = now


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _named_by(path: Path) -> Iterator[Path]:
    kind = path.suffix.casefold()
    if kind == ".urdf":
        from sim.urdf import read_urdf

        with suppress(SearchtrackError):  # whoever loads it will say what is wrong
            for element in read_urdf(path).iterfind("*//*[@filename]"):
                yield path.parent / element.get("filename", "")
    elif kind == ".py":
        yield from _imported_by(path)
    elif kind in MENTIONS:
        for name in re.findall(MENTIONS[kind], path.read_bytes(), re.MULTILINE):
            yield path.parent / Path(os.fsdecode(name).replace("\\", "/")).expanduser()


def _imported_by(path: Path) -> list[Path]:
    """Its neighbours, including those that it imports only in the middle of a run."""
    from modulefinder import ModuleFinder

    finder = ModuleFinder([str(path.parent)], excludes=[p.name for p in PACKAGES])
    with suppress(Exception):  # it knows less of Python than the interpreter does
        finder.run_script(str(path))
    files = (vars(module)["__file__"] for module in finder.modules.values())
    return [Path(file) for file in files if file]


def _installed(path: Path) -> bool:
    return os.path.normpath(path).startswith(_installations())


@cache
def _installations() -> tuple[str, ...]:
    folders: list[Path | str] = [
        *PACKAGES,
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        *("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share"),
    ]
    return tuple({f"{form}{os.sep}" for f in folders for form in (f, Path(f).resolve())})
