"""How a schema runs: the state vector, its decisions, and when it ends."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector
from py_trees.decorators import EternalGuard

from controllers.state import State
from executive.nodes.leaves import STATUSES, Search, Track, state_of
from executive.nodes.subject_to import SubjectTo
from executive.runtime import Runtime
from models.schema import Action, Element, Vector
from models.searcher import Searcher

ATTEMPTS = 5  # times that one run of a schema may start each schema inside it
PATIENCE = 90.0  # s of robot time after which a schema gives up, whatever its budgets
DITHERING = (20, 1.5)  # so many decisions in so many seconds mean that a policy is going nowhere


class Skill(Selector):
    """A selector over guarded actions, of which the stored state vector enables exactly one.

    The vector holds the states of the running action's elements, and X for the rest. It is stored
    anew whenever one of them does more than start. The skill is 1 when its last element is, and
    - when one of its searches is spent; a schema other than the last element counts as a search.
    """

    runtime: Runtime
    exploring = False

    def __init__(self, name: str, elements: Mapping[str, Element]) -> None:
        super().__init__(name, memory=False)
        self.elements = elements
        self.vector: Vector = State.UNKNOWN * len(elements)
        self.members: dict[Behaviour, dict[str, Behaviour]] = {}  # of each guard
        self.searchers: dict[str, Searcher] = {}

    def add_branch(
        self,
        wording: str,
        condition: Callable[[], bool],
        action: Action,
        build: Callable[[str], Behaviour],
    ) -> None:
        members = {name: build(name) for name in action}
        for leaf in members.values():
            if isinstance(leaf, Search | Track):
                leaf.told = False
        nodes = list(members.values())
        wish = " subject to ".join(reversed(action))
        guard = EternalGuard(wording, SubjectTo(wish, nodes) if nodes[1:] else nodes[0], condition)
        self.add_child(guard)
        self.members[guard] = members

    def setup(self, **kwargs: Any) -> None:
        self.runtime = kwargs["runtime"]

    def initialise(self) -> None:
        self.vector = State.UNKNOWN * len(self.elements)
        self.searchers = {}
        self._started = self.runtime.senses.time
        self._starts: Counter[str] = Counter()
        self._setback = ""
        self._decisions: deque[float] = deque(maxlen=DITHERING[0])
        self._deciding = True

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.initialise()
        if self._deciding:
            self._decide()
        assert self.current_child
        yield from self.current_child.tick()
        state = self._observe(self.current_child)
        if state is State.TRANSIENT:
            self.status = Status.RUNNING
        else:
            if self.status is Status.RUNNING:
                self.runtime.note(self.name, state, self.feedback_message)
            self._halt(only_running=True)
            self.stop(STATUSES[state])
        yield self

    def enabled(self) -> list[Behaviour]:
        """The guards that hold for the stored vector."""
        return [g for g in self.children if isinstance(g, EternalGuard) and g.condition()]

    def _decide(self) -> None:
        # Starting the branch afresh is what makes a SEARCH draw from X or 1, but not from 0.
        self._halt(only_running=False)
        self.current_child = self.enabled()[0]
        self._deciding = self._eventful = False
        self._decisions.append(self.runtime.senses.time)
        for name, node in self.members[self.current_child].items():
            self._starts[name] += isinstance(node, Skill)
            if isinstance(node, Search):
                if name not in self.searchers:
                    self.searchers[name] = node.new_searcher(self.exploring)
                node.searcher, node.lent = self.searchers[name], True

    def _halt(self, only_running: bool) -> None:
        """Stop the current branch; at the end, leave what has converged to a parallel's care."""
        guard = self.current_child
        if guard and not only_running:
            guard.stop(Status.INVALID)
        elif guard and guard.status is Status.RUNNING:
            guard.children[0].stop(Status.SUCCESS if self.vector[-1] == "1" else Status.INVALID)
            guard.stop(guard.children[0].status)

    def _observe(self, guard: Behaviour) -> State:
        members = self.members[guard]
        states = {name: state_of(node) for name, node in members.items()}
        vector = "".join(states.get(name, State.UNKNOWN) for name in self.elements)
        self._eventful |= any(state is not State.TRANSIENT for state in states.values())
        if self._eventful and (vector != self.vector or guard.status is not Status.RUNNING):
            self.vector, self._deciding = vector, True

        *_, goal = self.elements
        if states.get(goal) is State.CONVERGED:
            self.feedback_message = members[goal].feedback_message
            return State.CONVERGED
        if (reason := self._reason_to_stop(members)) is not None:
            self.feedback_message = reason
            return State.NO_REFERENCE
        self.feedback_message = f"state [{' '.join(self.vector)}]"
        return State.TRANSIENT

    def dithering(self) -> bool:
        count, seconds = DITHERING
        return len(self._decisions) == count and self._decisions[-1] - self._decisions[0] < seconds

    def spent_schema(self, members: Mapping[str, Behaviour]) -> Behaviour | None:
        """A schema that has failed in serving as this one's search."""
        *searches, _ = self.elements
        nested = (members[name] for name in searches if isinstance(members.get(name), Skill))
        return next((node for node in nested if node.status is Status.FAILURE), None)

    def _reason_to_stop(self, members: Mapping[str, Behaviour]) -> str | None:
        if spent := self.spent_schema(members):
            return spent.feedback_message
        tracking = self.vector[-1] == State.TRANSIENT
        for name, node in members.items():
            if name in self.searchers and self.searchers[name].spent and not tracking:
                first, *_ = self._setback.split(" and ")  # a nested schema's own account is enough
                return " and ".join(filter(None, (node.feedback_message, first)))
            if self._starts[name] > ATTEMPTS:
                return f"gave up after {ATTEMPTS} attempts: {self._setback}".removesuffix(": ")
            if node.status is Status.FAILURE:
                self._setback = node.feedback_message
        if self.dithering():
            return self._setback or "the policy goes round in circles"
        if self.runtime.senses.time - self._started > PATIENCE:
            return f"gave up after {PATIENCE:.0f} s: {self._setback}".removesuffix(": ")
        return None
