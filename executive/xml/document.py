"""A tree file and all that it includes: its trees by ID, and which of them is the main one."""

import os
from dataclasses import dataclass
from pathlib import Path

from controllers.errors import SearchtrackError, spelling, suggest
from executive.blame import Problem
from executive.xml.elements import MOST_NODES, Element, read_elements

SUFFIXES = (".xml", ".btproj")
MOST_FILES = 1000
DEEPEST_INCLUDE = 50

EDITORS_OWN = ("_collapsed", "_description", "_favorite", "_fullpath", "_subtreeonly", "_uid")
_SCRIPTS = "_failureif _successif _skipif _while _onhalted _onfailure _onsuccess _post"


@dataclass(frozen=True)
class Tree:
    id: str
    element: Element  # <BehaviorTree>, whose remaining attributes are defaults for its keys
    version_stated: bool


class Document:
    """Faults that leave the rest readable are gathered in `problems`; others are raised."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.trees: dict[str, Tree] = {}
        self.files: dict[Path, Path] = {}  # every file read, resolved and as named
        self.declared: dict[str, Element] = {}  # the nodes that a TreeNodesModel lists
        self.problems: list[Problem] = []
        self._defaults: dict[str, dict[str, str]] = {}
        self._room = MOST_NODES
        root = self._read(path, ())
        self._place, self._main = root.place, root.take("main_tree_to_execute")
        elements = set(root.children)
        self._own = [tree.id for tree in self.trees.values() if tree.element in elements]
        if not self.trees:
            absent = Problem(root.place, "there is no <BehaviorTree> in this file")
            raise SearchtrackError("\n".join(map(str, [*self.problems, absent])))

    def main(self, chosen: str | None = None) -> Tree:
        """The chosen tree, else the one that the outermost file names, else its only one."""
        candidates = self._own or list(self.trees)
        word = chosen or self._main or (candidates[0] if len(candidates) == 1 else None)
        if word is None:
            raise SearchtrackError(
                f"{self._place}: no main tree is named; set main_tree_to_execute on <root> or give "
                f"--main, and {suggest('', candidates)}"
            )
        try:
            return self.trees[spelling(word, self.trees, "tree")]
        except SearchtrackError as error:
            raise SearchtrackError(f"{self._place}: {error}") from None

    @property
    def names_main(self) -> bool:
        return bool(self._main)

    def defaults(self, tree: Tree) -> dict[str, str]:
        """What a tree's keys hold if its caller does not say."""
        return self._defaults.get(tree.id, {}) | tree.element.ports

    def _read(self, path: Path, including: tuple[Path, ...]) -> Element:
        self.files[path.resolve()] = path
        root = read_elements(path, self._room)
        self._room -= sum(1 for _ in root.walk())
        if not root.named("root"):
            raise SearchtrackError(
                f"{root.place}: a tree file starts with <root>, not <{root.tag}>"
            )
        if (version := root.take("BTCPP_format")) not in ("", "4"):
            self._note(root, f'BTCPP_format is "{version}", and only version 4 is supported')
        for element in root.children:
            if element.named("behaviortree"):
                self._add(Tree(element.take("ID") or path.stem, element, bool(version)))
            elif element.named("include", "import"):
                self._include(element, path, (*including, path.resolve()))
            elif element.named("treenodesmodel"):
                self._declare(element)
            else:
                hint = suggest(element.tag, ("BehaviorTree", "include", "TreeNodesModel"))
                self._note(element, f"<{element.tag}> cannot stand directly in <root>; {hint}")
        return root

    def _add(self, tree: Tree) -> None:
        for element in tree.element.walk():
            element.shorten()
        if (first := self.trees.setdefault(tree.id, tree)) is not tree:
            self._note(
                tree.element, f'tree "{tree.id}" is already defined at {first.element.place}'
            )

    def _include(self, element: Element, beside: Path, including: tuple[Path, ...]) -> None:
        name = element.take("path") or element.take("src") or element.take("file")
        path = beside.parent / name.replace("\\", "/")
        if not name or element.attributes or element.children:
            extra = "".join(f"; {word} is not supported" for word in element.attributes)
            self._note(element, f'write an include as <include path="FILE"/>{extra}')
        elif not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on an overlong name)
            self._note(element, f'the included file "{path}" is missing')
        elif (file := path.resolve()) in including:
            cycle = (*including[including.index(file) :], file)
            self._note(element, f"include cycle: {' → '.join(str(self.files[f]) for f in cycle)}")
        elif len(including) > DEEPEST_INCLUDE or len(self.files) >= MOST_FILES:
            limits = f"{MOST_FILES:,} files, {DEEPEST_INCLUDE} deep"
            raise SearchtrackError(f"{element.place}: more includes than the limit of {limits}")
        elif file not in self.files:
            self._read(path, including)

    def _declare(self, model: Element) -> None:
        for node in model.children:
            self.declared[name := node.take("ID")] = node
            if node.named("subtree"):
                ports = {port.take("name"): port.take("default") for port in node.children}
                self._defaults[name] = {port: value for port, value in ports.items() if value}

    def _note(self, element: Element, message: str) -> None:
        self.problems.append(Problem(element.place, message))


def unsupported(element: Element, allowed: tuple[str, ...] = ()) -> list[str]:
    """What the element holds besides ports and children that would be wrong to ignore."""
    faults = [f'stray text "{element.text:.40}" in <{element.tag}>'] if element.text else []
    for word, value in element.attributes.items():
        if not word.startswith("_") or word.casefold() in EDITORS_OWN + allowed:
            continue
        if word.casefold() not in _SCRIPTS.split():
            faults.append(f'no attribute "{word}"; {suggest(word, EDITORS_OWN + allowed)}')
        elif value.strip():  # Groot2 may save an empty one
            faults.append(f"{word} is a script, and scripts are not supported; use a node instead")
    return faults
