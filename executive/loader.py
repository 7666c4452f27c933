"""Tree files: finding them, and building their roots."""

import inspect
import runpy
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from controllers.errors import SearchtrackError, choose, spelling
from executive.blame import blame
from executive.nodes.ports import convert, wire
from models.library import Library

BUNDLED_TREES = Path(__file__).parents[1] / "trees"


def load_tree(
    path: Path | str,
    models: Path | str | None = None,
    main: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    nodes: Sequence[Path | str] = (),
) -> Behaviour:
    """The root of a tree file or bundled tree, built against `models` with no simulator."""
    path = find_tree(path)
    with Library(models).in_use(), users_code(path):
        create_root = runpy.run_path(str(path), run_name=f"searchtrack_{path.stem}").get(
            "create_root"
        )
        if not callable(create_root):
            raise SearchtrackError("a tree file must define create_root()")
        root = create_root(**_arguments(create_root, parameters or {}))
        if not isinstance(root, Behaviour):
            raise SearchtrackError(f"create_root() returned {root!r:.60}, not a py_trees behaviour")
        wire(root)
    return root


def find_tree(tree: Path | str) -> Path:
    path = Path(tree).expanduser()
    if not path.suffix and len(path.parts) == 1:
        bundled = {p.stem: p for p in BUNDLED_TREES.glob("[!_]*.py")}
        return choose(str(tree), bundled, "bundled tree")
    if not path.is_file():
        raise SearchtrackError(f"{path}: no such tree file")
    if path.suffix.casefold() != ".py":
        raise SearchtrackError(f"{path}: a tree file must end in .py")
    return path


@contextmanager
def users_code(path: Path) -> Iterator[None]:
    """Let a user's file import its neighbours, and say where in it anything goes wrong."""
    folder = str(path.absolute().parent)
    sys.path.append(folder)
    try:
        yield
    except (Exception, SystemExit) as error:
        raise blame(error, fallback=str(path)) from error
    finally:
        sys.path.remove(folder)


def _arguments(function: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Text from the command line takes the type of its parameter's annotation or default."""
    declared = inspect.signature(function, eval_str=True).parameters
    open_ended = any(p.kind is p.VAR_KEYWORD for p in declared.values())
    arguments = {}
    for word, value in given.items():
        name = word if open_ended else spelling(word, declared, "parameter")
        if (parameter := declared.get(name)) and isinstance(value, str):
            if parameter.annotation is not parameter.empty:
                value = convert(value, parameter.annotation, name)
            elif isinstance(parameter.default, bool | int | float):
                value = convert(value, type(parameter.default), name)
        arguments[name] = value
    for name, p in declared.items():
        variadic = p.kind in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
        if p.default is p.empty and not variadic and name not in arguments:
            raise SearchtrackError(f'the parameter "{name}" has no value; give --set {name}=…')
    return arguments
