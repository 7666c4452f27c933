"""Leaves claim controllers instead of commanding motors. This decides whose claims stand."""

from collections.abc import Iterator

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Parallel

from controllers.controller import Controller


class Prioritised:
    """Marks a composite whose converged children keep their priority over its running ones."""


class Claims:
    def __init__(self) -> None:
        self._claims: dict[Behaviour, Controller] = {}
        self._fresh: set[Behaviour] = set()
        self.made: list[Controller] = []  # every claim of the latest tick, standing or not

    def begin(self) -> None:
        """Start a tick."""
        self._fresh, self.made = set(), []

    def make(self, leaf: Behaviour, controller: Controller) -> None:
        self._claims[leaf] = controller
        self._fresh.add(leaf)
        self.made.append(controller)

    def settle(self) -> list[Controller]:
        """End the tick: the controllers whose claims stand, the superior first.

        Only statuses count, as they are after the whole tick, so the order in which py_trees
        starts and stops leaves cannot matter.
        """
        claims, fresh = self._claims, self._fresh
        running = [leaf for leaf in fresh if leaf.status is Status.RUNNING]
        held = [
            leaf
            for leaf in claims
            if leaf.status is Status.SUCCESS
            and _holder(leaf, ticked=leaf in fresh)
            and not any(self._displaces(other, leaf) for other in running)
        ]
        self._claims = {leaf: claims[leaf] for leaf in sorted(running + held, key=_place)}
        for leaf in held:
            claims[leaf].update()
        return list(self._claims.values())

    def _displaces(self, running: Behaviour, held: Behaviour) -> bool:
        if not (self._claims[running].joints & self._claims[held].joints).any():
            return False
        above = set(_ancestors(running))
        return not isinstance(next((a for a in _ancestors(held) if a in above), None), Prioritised)


def _holder(leaf: Behaviour, ticked: bool) -> bool:
    """Whether a running parallel holds a converged leaf, or a running tree still ticks it."""
    running = (node for node in _ancestors(leaf) if node.status is Status.RUNNING)
    return any(ticked or isinstance(node, Parallel) for node in running)


def _ancestors(node: Behaviour) -> Iterator[Behaviour]:
    while node.parent:
        node = node.parent
        yield node


def _place(node: Behaviour) -> list[int]:
    """Sorts nodes from left to right."""
    line = [node, *_ancestors(node)]
    return [n.parent.children.index(n) for n in reversed(line) if n.parent]
