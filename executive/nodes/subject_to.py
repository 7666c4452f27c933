"""The paper's c₂ ◁ c₁ as a composite."""

from collections.abc import Iterator, Sequence

from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel

from executive.claims import Prioritised
from executive.nodes.leaves import Search, Track


class InPriorityOrder(ParallelPolicy.SuccessOnAll):
    """py_trees prints a parallel's policy class in its pictures."""


class SubjectTo(Parallel, Prioritised):
    """Runs its children at once, each in the nullspace of those before it.

    It goes on while any child is under way, and then succeeds if all have converged. A `Track` is
    ticked throughout, so it may lose or find its stimulus. A `Search` beside a `Track` of the
    environment on the same joints serves it: it draws goals until the `Track` has its stimulus,
    and need not arrive.
    """

    def __init__(self, name: str = "Subject to", children: Sequence[Behaviour] = ()) -> None:
        super().__init__(name, InPriorityOrder(synchronise=False), children)

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.stop(Status.INVALID)
            self.feedback_message = ""
            self._search_afresh()
        for child in self.children:
            if isinstance(child, Track) or child.status is Status.INVALID or self._goes_on(child):
                yield from child.tick()

        needed = [child for child in self.children if not self._served_by(child)]
        failed = [child for child in needed if child.status is Status.FAILURE]
        self.current_child = next(iter(failed + self.children), None)
        if all(child.status is Status.SUCCESS for child in needed):
            self.stop(Status.SUCCESS)
        elif any(self._goes_on(child) for child in self.children):
            self.status = Status.RUNNING
        else:
            self.stop(Status.FAILURE)
        yield self

    def _search_afresh(self) -> None:
        """A stimulus may since have come to where an earlier run looked in vain."""
        if any(isinstance(child, Track) for child in self.children):
            for child in self.children:
                if isinstance(child, Search) and not child.lent and child.searcher:
                    child.searcher = None if child.searcher.visits else child.searcher

    def _goes_on(self, child: Behaviour) -> bool:
        if isinstance(child, Search) and child.searcher and (tracks := self._served_by(child)):
            wanted = any(track.status is Status.FAILURE for track in tracks)
            if wanted and "goal" not in child.literals | child.keys:
                return True
        return child.status is Status.RUNNING

    def _served_by(self, child: Behaviour) -> list[Track]:
        if not (isinstance(child, Search) and child.searcher and child.searcher.controller):
            return []
        joints = child.searcher.controller.joints
        return [
            track
            for track in self.children
            if isinstance(track, Track) and track.status is not Status.INVALID
            if track.controller.signal.environmental and (track.controller.joints & joints).any()
        ]
