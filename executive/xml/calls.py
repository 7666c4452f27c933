"""Which tree each <SubTree> calls, and how large a tree is with its calls expanded."""

from controllers.errors import SearchtrackError
from executive.blame import near_miss
from executive.xml.document import Document, Tree
from executive.xml.elements import DEEPEST, MOST_NODES, Element

MOST_SUGGESTIONS = 100  # each compares a name with every tree's


class Calls:
    def __init__(self, document: Document) -> None:
        self._trees = document.trees
        self._folded = {name.casefold(): tree for name, tree in document.trees.items()}
        self._sizes: dict[str, tuple[int, int]] = {}
        self._cycles: dict[Element, str] = {}  # the calls that close one
        self._hints: dict[str, str] = {}

    def find(self, call: Element) -> Tree | None:
        name = call.get("ID")
        return self._trees.get(name) or self._folded.get(name.casefold())

    def callee(self, call: Element) -> Tree:
        """The tree to expand for a call in a tree that has been measured."""
        if call in self._cycles:
            raise SearchtrackError(f"subtree cycle: {self._cycles[call]}")
        if tree := self.find(call):
            return tree
        if not (name := call.get("ID")):
            raise SearchtrackError('a SubTree needs the name of a tree, as ID="…"')
        if name not in self._hints and len(self._hints) < MOST_SUGGESTIONS:
            self._hints[name] = near_miss(name, self._trees)
        hint = self._hints.get(name) or "define it, or <include> its file"
        raise SearchtrackError(f'no tree "{name}"; {hint}')

    def measure(self, tree: Tree) -> None:
        """Find the cycles, and refuse a tree past the limits, without expanding anything."""
        self._size(tree, (), 0)

    def _size(self, tree: Tree, callers: tuple[str, ...], above: int) -> tuple[int, int]:
        """Its nodes and its levels."""
        if tree.id in self._sizes:
            return self._sizes[tree.id]
        callers, nodes, levels = (*callers, tree.id), 0, 0
        waiting = [(child, 1) for child in tree.element.children]
        while waiting:
            element, level = waiting.pop()
            waiting += [(child, level + 1) for child in element.children]
            inner = (0, 0)
            if above + level <= DEEPEST and element.is_call and (callee := self.find(element)):
                if callee.id in callers:
                    cycle = (*callers[callers.index(callee.id) :], callee.id)
                    self._cycles[element] = " → ".join(cycle)
                else:
                    inner = self._size(callee, callers, above + level)
            nodes, levels = nodes + 1 + inner[0], max(levels, level + inner[1])
            if nodes > MOST_NODES or above + levels > DEEPEST:
                limit = f"{MOST_NODES:,} nodes" if nodes > MOST_NODES else f"{DEEPEST} levels"
                cause = f'with its subtrees, "{callers[0]}" is past the size limit of {limit}'
                raise SearchtrackError(f"{element.place}: {cause}")
        self._sizes[tree.id] = nodes, levels
        return nodes, levels
