"""BehaviorTree.CPP's control nodes. A class's docstring is its entry in the reference."""

from collections.abc import Iterator
from collections.abc import Sequence as Many
from typing import Any, Literal

from py_trees import composites
from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.ports import PortInformation

from controllers.errors import SearchtrackError
from executive.nodes.ports import KeywordPorts

ENDED = (Status.SUCCESS, Status.FAILURE)


class Sequence(composites.Sequence):
    """Runs its children in turn until one fails. With `memory` false, it is reactive."""

    def __init__(self, name: str, children: Many[Behaviour], memory: bool = True) -> None:
        super().__init__(name, memory, children)


class ReactiveSequence(composites.Sequence):
    """Starts from its first child on every tick, and halts a later one that was running."""

    def __init__(self, name: str, children: Many[Behaviour]) -> None:
        super().__init__(name, False, children)


class SequenceWithMemory(composites.Sequence):
    """Runs its children in turn. After a failure or a halt, it skips those that had succeeded."""

    def __init__(self, name: str, children: Many[Behaviour]) -> None:
        super().__init__(name, True, children)
        self._done = 0

    def setup(self, **kwargs: Any) -> None:
        self._done = 0

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.stop(Status.INVALID)
        self.status = Status.RUNNING
        while self.status is Status.RUNNING:
            self.current_child = child = self.children[self._done]
            was_running = child.status is Status.RUNNING
            yield from child.tick()
            if child.status is Status.SUCCESS:
                self._done = (self._done + 1) % len(self.children)
            if child.status is Status.FAILURE or (child.status in ENDED and not self._done):
                self.stop(child.status)
            elif child.status is not Status.SUCCESS or not was_running:
                break  # a child that ends at once has used up the tick
        yield self


class Fallback(composites.Selector):
    """Tries its children in turn until one succeeds. With `memory` false, it is reactive."""

    def __init__(self, name: str, children: Many[Behaviour], memory: bool = True) -> None:
        super().__init__(name, memory, children)


class ReactiveFallback(composites.Selector):
    """Tries from its first child on every tick, and halts a later one that was running."""

    def __init__(self, name: str, children: Many[Behaviour]) -> None:
        super().__init__(name, False, children)


class Counted(ParallelPolicy.Base):
    """py_trees prints a parallel's policy class in its pictures."""


class _Counting(KeywordPorts, composites.Parallel):
    """Ticks each child until it ends. A negative count is taken from the end: -1 means all."""

    OUTPUT_PORTS = {}

    def __init__(self, name: str, children: Many[Behaviour], **ports: Any) -> None:
        super().__init__(name, ports, policy=Counted(), children=children)
        for port in self.literals.keys() - {"policy"}:
            self.count(port)

    def count(self, port: str) -> int:
        given, size = self.get_input(port), len(self.children)
        if abs(given) > size:
            raise SearchtrackError(f"{port} is {given}, but the number of children is {size}")
        return int(given if given >= 0 else size + given + 1)

    def verdict(self, successes: int, failures: int) -> Status:
        raise NotImplementedError

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.stop(Status.INVALID)
        statuses = [child.status for child in self.children]
        successes, failures = map(statuses.count, ENDED)
        self.status = Status.RUNNING
        for child in self.children:
            if child.status not in ENDED:
                yield from child.tick()
                successes += child.status is Status.SUCCESS
                failures += child.status is Status.FAILURE
                self.current_child = child
            if (status := self.verdict(successes, failures)) is not Status.RUNNING:
                self.stop(status)
                break
        else:
            running = (child for child in self.children if child.status is Status.RUNNING)
            self.current_child = next(running, None)
        yield self


class Parallel(_Counting):
    """Runs its children at once until enough have succeeded or failed, and halts the rest."""

    INPUT_PORTS = {
        "success_count": PortInformation(int, False, "successes to succeed; -1 is all", -1),
        "failure_count": PortInformation(int, False, "failures to fail; -1 is all", 1),
        "policy": PortInformation(
            Literal["success_on_all", "success_on_one"], False, "py_trees' way, instead of counts"
        ),
    }

    def __init__(self, name: str, children: Many[Behaviour], **ports: Any) -> None:
        super().__init__(name, children, **ports)
        if "policy" in self.keys or ("policy" in self.literals and len(ports) > 1):
            raise SearchtrackError("policy must be a literal, and cannot be given with counts")
        if self.literals.get("policy") == "success_on_one":
            self.policy = ParallelPolicy.SuccessOnOne()
        elif "policy" in self.literals:
            self.policy = ParallelPolicy.SuccessOnAll()

    def tick(self) -> Iterator[Behaviour]:
        counted = isinstance(self.policy, Counted)
        yield from super().tick() if counted else composites.Parallel.tick(self)

    def verdict(self, successes: int, failures: int) -> Status:
        wanted = self.count("success_count")
        if successes >= wanted:
            return Status.SUCCESS
        hopeless = len(self.children) - failures < wanted
        if hopeless or failures == self.count("failure_count"):
            return Status.FAILURE
        return Status.RUNNING


class ParallelAll(_Counting):
    """Runs its children at once until every one has ended."""

    INPUT_PORTS = {"max_failures": PortInformation(int, False, "failures to fail; -1 is all", 1)}

    def verdict(self, successes: int, failures: int) -> Status:
        if successes + failures < len(self.children):
            return Status.RUNNING
        return Status.FAILURE if failures >= self.count("max_failures") else Status.SUCCESS
