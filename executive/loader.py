"""Tree files: finding them, and building their roots."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os.path import isfile
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from controllers.errors import SearchtrackError, choose, spelling
from controllers.files import MOST_SHOWN, expanded
from executive.blame import blame, in_order
from executive.neighbours import afresh, run_file
from executive.nodes.ports import convert, signature, type_of, wire
from executive.xml.document import SUFFIXES, Document
from executive.xml.elements import DEEPEST
from models.library import Library

BUNDLED_TREES = Path(__file__).parents[1] / "trees"


def load_tree(
    path: Path | str,
    models: Path | str | None = None,
    main: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    nodes: Sequence[Path | str] = (),
) -> Behaviour:
    """The root of a tree file or bundled tree, built against `models` with no simulator.

    `parameters` are the arguments of a Python tree's `create_root`, or entries for an XML tree's
    blackboard. `main` chooses among an XML file's trees, and `nodes` are files that define tags.
    """
    path = find_tree(path)
    with vocabulary(models, nodes):
        return (_load_xml if is_xml(path) else load_python)(path, main, parameters or {})


def find_tree(tree: Path | str) -> Path:
    path = expanded(tree)
    if not path.suffix and len(path.parts) == 1:
        bundled = {p.stem: p for s in (".xml", ".py") for p in BUNDLED_TREES.glob(f"[!_]*{s}")}
        for file in (f"{tree}.py", f"{tree}.xml"):
            if isfile(file) and str(tree).casefold() not in bundled:  # noqa: PTH113
                raise SearchtrackError(f'no bundled tree "{tree}"; did you mean "{file}"?')
        return choose(str(tree), bundled, "bundled tree")
    if not isfile(path):  # noqa: PTH113 (pathlib raises on an overlong name)
        raise SearchtrackError(f"{path}: no such tree file")
    if path.suffix.casefold() != ".py" and not is_xml(path):
        raise SearchtrackError(f"{path}: a tree file must end in .py or .xml")
    return path


def is_xml(path: Path) -> bool:
    return path.suffix.casefold() in SUFFIXES


@contextmanager
def vocabulary(models: Path | str | None, nodes: Sequence[Path | str] = ()) -> Iterator[None]:
    """Put a model library in use, and the tags that these files define."""
    with Library(models).in_use(), afresh():
        for file in [nodes] if isinstance(nodes, str | Path) else nodes:
            path = expanded(file)
            if path.suffix.casefold() != ".py":
                raise SearchtrackError(f"{path}: a file of nodes must end in .py")
            if not isfile(path):  # noqa: PTH113
                raise SearchtrackError(f"{path}: no such file of nodes")
            with users_code(path):
                run_file(path)
        yield


@contextmanager
def users_code(path: Path) -> Iterator[None]:
    """Say where in a user's file anything goes wrong."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise blame(error, fallback=str(path)) from error


def load_python(path: Path, main: str | None, parameters: Mapping[str, Any]) -> Behaviour:
    with users_code(path):
        if main:
            raise SearchtrackError(
                "--main chooses among an XML file's trees; a Python file has one"
            )
        create_root = getattr(run_file(path), "create_root", None)
        if not callable(create_root):
            raise SearchtrackError("a tree file must define create_root()")
        root = create_root(**_arguments(create_root, parameters))
        if not isinstance(root, Behaviour):
            raise SearchtrackError(f"create_root() returned {root!r:.60}, not a py_trees behaviour")
        level = [root]
        for _ in range(DEEPEST):
            level = [child for node in level for child in node.children]
        if level:
            raise SearchtrackError(f"the tree is nested deeper than the limit of {DEEPEST} levels")
        wire(root)
    return root


def _load_xml(path: Path, main: str | None, parameters: Mapping[str, Any]) -> Behaviour:
    from executive.xml.builder import Builder  # it imports every node, which Python trees need not

    builder = Builder(Document(path))
    try:
        root = builder.build(builder.document.main(main), parameters)
    except SearchtrackError as error:  # perhaps because an included file is missing
        raise SearchtrackError("\n".join(map(str, [*builder.document.problems, error]))) from None
    if faults := [str(problem) for problem in in_order(builder.problems) if not problem.warning]:
        if rest := len(faults[MOST_SHOWN:]):
            faults[MOST_SHOWN:] = [f"and {rest} more, which `searchtrack check` lists"]
        raise SearchtrackError("\n".join(faults))
    return root


def _arguments(function: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Text from the command line takes the type of its parameter's annotation or default."""
    declared = signature(function).parameters
    open_ended = any(p.kind is p.VAR_KEYWORD for p in declared.values())
    arguments = {}
    for word, value in given.items():
        name = word if open_ended else spelling(word, declared, "parameter")
        if (parameter := declared.get(name)) and isinstance(value, str):
            value = convert(value, type_of(parameter), name)
        arguments[name] = value
    for name, p in declared.items():
        variadic = p.kind in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
        if p.default is p.empty and not variadic and name not in arguments:
            raise SearchtrackError(f'the parameter "{name}" has no value; give --set {name}=…')
    return arguments
