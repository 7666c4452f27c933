"""A tree as it is to be shown: what each node says, and which are folded."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.composites import Parallel, Selector
from py_trees.composites import Sequence as InTurn
from py_trees.decorators import Decorator, EternalGuard

from controllers.errors import SearchtrackError
from executive.authoring.reference import as_text
from executive.authoring.registry import kind_of
from executive.authoring.survey import Survey, survey
from executive.blame import PLACES, Problem, in_order
from executive.loader import find_tree, vocabulary
from executive.nodes.ports import KeywordPorts
from executive.scope import Scope
from executive.xml.decorators import SubTree
from executive.xml.document import EDITORS_OWN
from executive.xml.leaves import Placeholder

_ROLES = {
    SubTree: "subtree",
    Selector: "fallback",
    InTurn: "sequence",
    Parallel: "parallel",
    Decorator: "decorator",
}


@dataclass(frozen=True)
class Box:
    name: str
    kind: str  # the tag or class, unless the name says it
    role: str  # tree, sequence, fallback, parallel, decorator, subtree, leaf, folded or placeholder
    details: list[str]
    children: list["Box"]

    def walk(self) -> Iterator["Box"]:
        waiting = [self]
        while waiting:
            yield (box := waiting.pop())
            waiting += reversed(box.children)


def outline(
    tree: Path | str,
    models: Path | str | None = None,
    main: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    nodes: Sequence[Path | str] = (),
    unfold: int | None = None,
) -> tuple[list[Box], list[Problem]]:
    """The main tree or else all, with `unfold` layers of nodes' insides; and the problems."""
    with Scope().entered(), vocabulary(models, nodes):
        found = survey(find_tree(tree), main, parameters or {}, drawing=True)
    problems = [problem for problem in in_order(found.problems) if not problem.warning]
    if not (found.main or found.trees):
        raise SearchtrackError("\n".join(str(p) for p in problems if not p.place))
    if unfold is None:  # a picture of one folded node would say nothing
        unfold = int(bool(found.main and _self_made(found.main)))
    return _boxes(found, unfold), problems


def _boxes(found: Survey, layers: int) -> list[Box]:
    if found.main:
        return [_box(found.main, found, layers)]
    return [
        Box(id, "", "tree", [], [_box(root, found, layers)]) for id, root in found.trees.items()
    ]


def _box(node: Behaviour, found: Survey, layers: int) -> Box:
    role = next((role for cls, role in _ROLES.items() if isinstance(node, cls)), "leaf")
    kind, details = _kind(node), []
    if element := found.elements.get(node):
        kind = element.tag
        hidden = (*EDITORS_OWN, "name", "id" if element.is_call else "")
        given = element.attributes.items()
        details = [f"{k} = {v}" for k, v in given if v and k.casefold() not in hidden]
        if element.is_call:
            called = element.get("ID")
            kind = "SubTree" if node.name == called else f"SubTree {called}"
    elif isinstance(node, SubTree):
        kind, details = "", [f"{key} = {as_text(value)}" for key, value in node.entries.items()]
    elif isinstance(node, KeywordPorts) and node in PLACES:
        texts = {port: as_text(value) for port, value in node.literals.items()}
        texts |= {port: f"{{{key}}}" for port, key in node.keys.items()}
        details = [f"{port} = {text}" for port, text in texts.items()]
    if isinstance(node, Placeholder):
        role = "subtree" if node.drawn_elsewhere else "placeholder"
        kind = kind if element else ""
    children = node.children
    if children and _self_made(node):
        if not layers:
            role, children = "folded", []
            details.append(f"+ {sum(1 for _ in node.iterate()) - 1} nodes inside")
        layers -= 1
    kind = "" if node.name.partition(" ")[0] == kind else kind
    return Box(node.name, kind, role, details, [_box(child, found, layers) for child in children])


def _kind(node: Behaviour) -> str:
    """In the format's words, where py_trees' class does not say it all."""
    if type(node) in (InTurn, Selector):
        reactive = "" if node.memory else "Reactive"  # type: ignore[attr-defined]
        return reactive + ("Sequence" if type(node) is InTurn else "Fallback")
    if type(node) is Parallel:
        return f"Parallel, {type(node.policy).__name__}"
    return "Guard" if type(node) is EternalGuard else type(node).__name__


def _self_made(node: Behaviour) -> bool:
    ours = isinstance(node, KeywordPorts) or type(node).__module__.startswith("executive.")
    return ours and kind_of(type(node)) == "Action"
