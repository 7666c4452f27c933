"""Running a user's Python file so that it can import the modules that lie beside it.

Each folder becomes a package with a private name, and its modules get an `__import__` that looks
there first. `sys.path` is untouched, so two folders may each hold a `helper.py`, a neighbour cannot
shadow what a library imports, and an import inside `update()` works as well as one at the top.
"""

import builtins
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from py_trees import ports

from controllers.errors import SearchtrackError
from controllers.files import read_bytes

PACKAGES = ("controllers", "executive", "models", "sim", "trees")
PREFIX = "searchtrack_folder_"


def run_file(path: Path) -> ModuleType:
    """A file as a module, which is run once however it is reached until the next `afresh`."""
    folder = path.absolute().parent
    name = f"{_package(folder)}.{path.stem.replace('.', '_')}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path.absolute(), loader=_Importer())
        assert spec
        sys.modules[name] = module = module_from_spec(spec)
        _Importer().exec_module(module)
    return sys.modules[name]


@contextmanager
def afresh() -> Iterator[None]:
    """Run users' files anew inside, and afterwards forget the XML tags that they defined."""
    for name in [name for name in sys.modules if name.startswith(PREFIX)]:
        del sys.modules[name]
    before = ports.get_ports_registry()
    try:
        yield
    finally:
        for tag, kind in ports.get_ports_registry().items():
            if kind.__module__.startswith(PREFIX):
                del ports._REGISTRY[tag]
        ports._REGISTRY.update(before | ports.get_ports_registry())


class _Importer(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (name.startswith(PREFIX) and path):
            return None
        if not (file := _source(Path(next(iter(path))), name.rpartition(".")[2])):
            return None
        inside = [str(file.parent)] if file.name == "__init__.py" else None
        return spec_from_file_location(name, file, loader=self, submodule_search_locations=inside)

    def exec_module(self, module: ModuleType) -> None:
        folder = Path(sys.modules[module.__name__.partition(".")[0]].__path__[0])
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": partial(_import, folder)}
        file = str(module.__file__)
        if b"\0" in (source := read_bytes(Path(file))):
            raise SearchtrackError("not UTF-8 text; save it as UTF-8")
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))


def _package(folder: Path) -> str:
    name = PREFIX + sha256(bytes(folder.resolve())).hexdigest()[:12]
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(folder)]
    if not any(isinstance(finder, _Importer) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Importer())
    return name


def _source(folder: Path, name: str) -> Path | None:
    return next(filter(Path.is_file, (folder / name / "__init__.py", folder / f"{name}.py")), None)


def _import(
    folder: Path,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> ModuleType:
    top, package = name.partition(".")[0], _package(folder)
    if level or not _is_neighbour(folder, top):
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = builtins.__import__(f"{package}.{name}", fromlist=fromlist)
    return module if fromlist else import_module(f"{package}.{top}")


def _is_neighbour(folder: Path, name: str) -> bool:
    if name in PACKAGES:
        _refuse_clash(folder, name)
        return False
    if not (file := _source(folder, name)):  # as in Python, a bare folder comes last
        return (folder / name).is_dir() and name not in sys.modules and not find_spec(name)
    # Share a module that the calling program has itself imported from here.
    return getattr(sys.modules.get(name), "__file__", None) != str(file)


def _refuse_clash(folder: Path, name: str) -> None:
    in_package = folder.name in PACKAGES or (folder / "__init__.py").exists()
    for place in (folder, folder.parent) if in_package else (folder,):
        theirs = _source(place, name) or next((place / name).glob("*.py"), None)
        if theirs and not (place / "executive" / "neighbours.py").is_file():  # our own source
            theirs = theirs if theirs.parent == place else theirs.parent
            raise SearchtrackError(
                f'cannot import "{name}": {theirs} has the name of one of searchtrack\'s own '
                f"packages ({', '.join(PACKAGES)}); rename it"
            )
