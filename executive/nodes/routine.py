"""A composite whose children are chosen, one after another, by a program."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from py_trees.behaviour import Behaviour
from py_trees.common import BlackBoxLevel, Status
from py_trees.composites import Selector
from py_trees.decorators import Inverter, Timeout

from controllers.geometry import length
from controllers.guide import UNGUIDED, Guide
from controllers.state import State
from controllers.vision import BLIND, Sighting
from executive.nodes.leaves import Track
from executive.nodes.ports import Ported
from executive.nodes.schema import Schema
from executive.nodes.skill import Skill

AT_HOME = 0.06  # m from home within which the hand hides nothing
LONGEST_LOOK = 25.0  # s

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    """Tick a child to its end, under a guide."""

    child: Behaviour
    guide: Guide = UNGUIDED
    watch: Callable[[], str | None] = lambda: None  # gives a reason to stop the child early
    patience: float = math.inf  # s


# A script yields steps, and is sent why each one failed: None if it succeeded.
Script: TypeAlias = Generator[Step, str | None, T]


class Failed(Exception):
    """Ends a routine in FAILURE, with this reason."""


class Routine(Ported, Selector):
    """Runs `script()`, one child at a time and without blocking. Pre-empted, it starts afresh."""

    _step: Step
    _since: float | None  # when the step's child was first ticked

    def __init__(self, name: str, ports: dict[str, Any]) -> None:
        super().__init__(name, ports, memory=True)
        self.blackbox_level = BlackBoxLevel.BIG_PICTURE

    def script(self) -> Script[str]:
        """Returns the message of its success, or raises `Failed`."""
        raise NotImplementedError

    def adopt(self, child: Behaviour) -> Any:
        self.add_child(child)
        return child

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.stop(Status.INVALID)
            self._script = self.script()
            self._advance(None)
        if self.status is Status.RUNNING:
            yield from self._tick_step()
        yield self

    def _tick_step(self) -> Iterator[Behaviour]:
        step, senses = self._step, self.runtime.senses
        if self._since is None:
            if self.current_child:
                self.current_child.stop(Status.INVALID)
            self.current_child, self._since = step.child, senses.time
        outer, senses.guide = senses.guide, step.guide
        try:
            yield from step.child.tick()
        finally:
            senses.guide = outer
        reason = step.watch()
        if step.child.status is Status.RUNNING and senses.time - self._since > step.patience:
            reason = f'"{step.child.name}" took more than {step.patience:g} s'
        if reason:
            step.child.stop(Status.INVALID)
            self._advance(reason)
        elif step.child.status is Status.FAILURE:
            self._advance(why_failed(step.child)[1])
        elif step.child.status is Status.SUCCESS:
            self._advance(None)

    def _advance(self, failure: str | None) -> None:
        self._since = None
        try:
            self._step = self._script.send(failure)
        except StopIteration as end:
            self._finish(Status.SUCCESS, State.CONVERGED, end.value)
        except Failed as reason:
            self._finish(Status.FAILURE, State.NO_REFERENCE, str(reason))
        else:
            self.status, self.feedback_message = Status.RUNNING, self._step.child.name

    def _finish(self, status: Status, state: State, message: str) -> None:
        if self.status is Status.RUNNING:
            self.runtime.note(self.name, state, message)
        self.stop(status)
        self.feedback_message = message


def why_failed(node: Behaviour) -> tuple[str, str]:
    """The name of the node that a failure comes from, and its reason."""
    while not isinstance(node, Skill | Routine):
        failed = [child for child in node.children if child.status is Status.FAILURE]
        if not failed:
            break
        current = getattr(node, "current_child", None)
        node = current if current in failed else failed[-1]
    if isinstance(node, Inverter):
        return node.name, f'"{node.decorated.name}" succeeded'
    if isinstance(node, Timeout):
        return node.name, f"timed out after {node.duration:g} s"
    return node.name, node.feedback_message or f'"{node.name}" returned {node.status.name}'


class Looking(Routine):
    """A routine that looks at things, and takes the arm out of the way if it may be hiding them."""

    def __init__(self, name: str, ports: dict[str, Any]) -> None:
        super().__init__(name, ports)
        self._search = self.adopt(Schema("search_track", "Search for a thing", signal="shape"))
        self._withdraw = self.adopt(Track("withdrawal", "Withdraw"))

    def view(self, guide: Guide) -> Script[Sighting | None]:
        """A foveal view of a thing that the guide wants, if one is found where it says to look."""
        senses, goals = self.runtime.senses, dict(guide.goals)
        failure = yield Step(self._search, guide, patience=LONGEST_LOOK)
        sighting = None if failure else senses.attended
        away = length(senses.hand_position - senses.body.home_hand[:3, 3]) > AT_HOME
        whole = sighting and sighting.blob and not sighting.blob.partial
        if away and not (whole or BLIND in (failure or "")):
            yield Step(self._withdraw)
            guide.goals.update(goals)
            failure = yield Step(self._search, guide, patience=LONGEST_LOOK)
        if failure and BLIND in failure:
            raise Failed(BLIND)
        return None if failure else senses.attended
