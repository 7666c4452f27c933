"""Building as much of a tree file as can be built, and noting what cannot."""

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from controllers.errors import SearchtrackError
from executive.authoring.registry import OURS, node_types
from executive.blame import PLACES, Problem, problems_in, users_line
from executive.loader import is_xml, load_python
from executive.nodes.ports import key_of
from executive.scope import Scope
from executive.xml.builder import Builder
from executive.xml.document import Document
from executive.xml.elements import Element
from executive.xml.leaves import Placeholder


@dataclass
class Survey:
    main: Behaviour | None = None
    trees: dict[str, Behaviour] = field(default_factory=dict)  # those built besides, by ID
    problems: list[Problem] = field(default_factory=list)
    elements: Mapping[Behaviour, Element] = field(default_factory=dict)


def survey(path: Path, main: str | None, parameters: Mapping[str, Any], drawing: bool) -> Survey:
    """Raises only if nothing can be built. Call it inside `loader.vocabulary`."""
    if is_xml(path):
        return _survey_xml(Document(path), main, parameters, drawing)
    found = Survey()
    with _forgiving(found.problems):
        try:
            found.main = load_python(path, main, parameters)
        except SearchtrackError as error:
            found.problems += problems_in(error)
    return found


def _survey_xml(
    document: Document, main: str | None, parameters: Mapping[str, Any], drawing: bool
) -> Survey:
    builder = Builder(document)
    found = Survey(problems=builder.problems, elements=builder.elements)
    trees = list(document.trees.values())
    if drawing and not (main or document.names_main) and len(trees) > 1:
        found.trees = {tree.id: builder.build(tree, expand=False) for tree in trees}
        return found
    try:
        chosen = document.main(main)
    except SearchtrackError as error:
        found.problems += problems_in(error)
    else:
        found.main = builder.build(chosen, parameters)
    if not drawing:
        calls = (e for tree in trees for e in tree.element.walk() if e.is_call)
        called = {callee.id for call in calls if (callee := builder.calls.find(call))}
        for tree in sorted(trees, key=lambda tree: tree.id in called):
            if tree.id not in builder.built:
                with Scope().entered():  # so that it writes no key for the main tree
                    found.trees[tree.id] = builder.build(tree)
    return found


@contextmanager
def _forgiving(problems: list[Problem]) -> Iterator[None]:
    """Let a Python tree go on being built after one of our nodes has refused its ports.

    Such a node turns into a placeholder. Every node's line is noted, too.
    """
    ours = {kind.cls for kind in node_types().values() if kind.group == OURS}
    inside = 0

    def line() -> str:
        return users_line(traceback.walk_stack(sys._getframe()))

    def placed(construct: Callable[..., None], node: Any, *args: Any, **given: Any) -> None:
        construct(node, *args, **given)
        if not inside:
            PLACES[node] = line()

    def forgiven(construct: Callable[..., None], node: Any, *args: Any, **given: Any) -> None:
        nonlocal inside
        inside += 1
        try:
            construct(node, *args, **given)
        except SearchtrackError as error:
            if inside > 1 or type(node) not in ours:
                raise
            problems.extend(problems_in(error, line()))
            keys = [key for value in (*args, *given.values()) if (key := key_of(value))]
            name, node.__class__ = given.get("name") or type(node).__name__, Placeholder
            Placeholder.__init__(node, name, given.get("children", ()), keys)
        finally:
            inside -= 1
        if not inside:
            PLACES[node] = line()

    with ExitStack() as undo:
        undo.enter_context(_intercepted(Behaviour, placed))
        for cls in ours:
            undo.enter_context(_intercepted(cls, forgiven))
        yield


@contextmanager
def _intercepted(cls: Any, by: Callable[..., None]) -> Iterator[None]:
    construct, own = cls.__init__, "__init__" in vars(cls)
    cls.__init__ = wraps(construct)(lambda *args, **given: by(construct, *args, **given))
    try:
        yield
    finally:
        if own:
            cls.__init__ = construct
        else:
            del cls.__init__
