"""The observer that turns ticks into events."""

from collections.abc import Callable

from py_trees.behaviour import Behaviour

from executive.loop import Executive
from executive.nodes.leaves import state_of
from executive.nodes.skill import Skill
from executive.viewer.events import Changes, Event, Node, Outline


class Tap:
    def __init__(self, emit: Callable[[Event], None]) -> None:
        self._emit = emit
        self.nodes: list[Behaviour] = []

    def __call__(self, executive: Executive) -> None:
        time = executive.runtime.senses.time
        if not self.nodes:
            outline, stack = [], [(executive.root, -1)]
            while stack:
                node, parent = stack.pop()
                stack += [(child, len(outline)) for child in reversed(node.children)]
                outline.append(
                    Node(node.name, type(node).__name__, parent, isinstance(node, Skill))
                )
                self.nodes.append(node)
            self._emit(Outline(time, outline))
        states = [(i, state_of(n), str(n.feedback_message)) for i, n in enumerate(self.nodes)]
        self._emit(Changes(time, states))
