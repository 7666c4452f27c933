"""BehaviorTree.CPP's two-way branches. A class's docstring is its entry in the reference.

That library asks a condition anew on every tick, but an action keeps its outcome until it is reset.
py_trees has one kind of leaf, so a user's leaf counts as an action unless it is marked `CONDITION`.
"""

from collections.abc import Iterator, Sequence

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector

from controllers.errors import SearchtrackError
from executive.xml.composites import ENDED


def keeps_outcome(node: Behaviour) -> bool:
    users = not type(node).__module__.startswith(("executive.", "py_trees."))
    return users and not node.children and not getattr(node, "CONDITION", False)


class _Branch(Selector):
    def __init__(self, name: str, children: Sequence[Behaviour]) -> None:
        if (count := len(children)) not in (2, 3):
            raise SearchtrackError(f"{type(self).__name__} takes 2 or 3 children, not {count}")
        super().__init__(name, True, children)

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.initialise()
        self.current_child, *branches = self.children
        question = self.current_child
        if not self.memory or question.status not in ENDED:
            self._awaited = question.status is Status.RUNNING
            yield from question.tick()
        if question.status in ENDED:
            chosen = 0 if question.status is Status.SUCCESS else 1
            for index, branch in enumerate(branches):
                if index != chosen and branch.status is not Status.INVALID:
                    branch.stop(Status.INVALID)
            if chosen < len(branches):
                self.current_child = branches[chosen]
                yield from self.current_child.tick()
        self.status = Status.RUNNING
        if self.current_child.status in ENDED:
            self.stop(self.current_child.status)
        yield self


class IfThenElse(_Branch):
    """Runs its first child once, then its second if that succeeded, or else its third, if any."""

    def initialise(self) -> None:
        # With no third child to go on to, BehaviorTree.CPP leaves a failed action as it is.
        question = self.children[0]
        failed = len(self.children) == 2 and question.status is Status.FAILURE
        if not (failed and self._awaited and keeps_outcome(question)):
            self.stop(Status.INVALID)


class WhileDoElse(_Branch):
    """As `IfThenElse`, but it asks on every tick, and halts a branch when the answer changes.

    A leaf of your own is asked again only if it is a condition; see [xml.md](xml.md).
    """

    def __init__(self, name: str, children: Sequence[Behaviour]) -> None:
        super().__init__(name, children)
        self.memory = keeps_outcome(children[0])

    def initialise(self) -> None:
        self.stop(Status.INVALID)
