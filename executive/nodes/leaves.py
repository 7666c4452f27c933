"""The two kinds of leaf, whose status is their controller's state."""

from collections.abc import Mapping
from typing import Any, TypeVar

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.ports import BehaviourWithPorts, PortInformation

from controllers.controller import Controller
from controllers.errors import choose
from controllers.features import Feature
from controllers.potentials import POTENTIALS, Potential
from controllers.signals import SIGNALS
from controllers.signals.base import Signal
from controllers.spaces import SPACES, GraspOffset, Space
from controllers.state import State
from executive.nodes.ports import Ported
from models.distribution import SearchDistribution
from models.searcher import Searcher

T = TypeVar("T")

STATUSES = {
    State.UNKNOWN: Status.INVALID,
    State.NO_REFERENCE: Status.FAILURE,
    State.TRANSIENT: Status.RUNNING,
    State.CONVERGED: Status.SUCCESS,
}
_STATES = {status: state for state, status in STATUSES.items()}


def state_of(node: Behaviour) -> State:
    """Any node's status as the paper's X, -, 0 or 1."""
    return _STATES[node.status]


class Leaf(Ported, BehaviourWithPorts):
    """A leaf that claims a controller."""

    told = True  # whether its end goes into the run's account; a schema speaks for its leaves

    def report(self, controller: Controller | None, state: State, message: str) -> Status:
        if controller:
            self.runtime.claims.make(self, controller)
        self.feedback_message = message
        if self.told and self.status is Status.RUNNING and state is not State.TRANSIENT:
            self.runtime.note(self.name, state, message)
        return STATUSES[state]


class Track(Leaf):
    """Follows a signal: FAILURE without its stimulus, SUCCESS once converged and quiescent."""

    INPUT_PORTS = {
        "signal": PortInformation(str | Signal, description="what to follow"),
        "potential": PortInformation(str | Potential, False, "what to descend", "quadratic"),
        "effector": PortInformation(str, False, 'joints or groups, as in "arm+gripper"'),
        "reference": PortInformation(list[float], False, "the signal's set point"),
    }
    OUTPUT_PORTS = {"feature": PortInformation(Feature, False, "what a visual signal measured")}

    def __init__(self, signal: str | Signal | None = None, name: str = "", **ports: Any) -> None:
        super().__init__(name or f"Track {_label(signal)}", {"signal": signal, **ports})
        _resolve(self.literals.get("signal"), SIGNALS, "signal")
        _resolve(self.literals.get("potential"), POTENTIALS, "potential")

    def initialise(self) -> None:
        reference = self.get_input("reference")
        self.controller = self.runtime.controller(
            _resolve(self.get_input("signal"), SIGNALS, "signal"),
            _resolve(self.get_input("potential"), POTENTIALS, "potential"),
            self.get_input("effector"),
            reference and tuple(reference),
        )

    def update(self) -> Status:
        state = self.controller.update()
        sighting = self.runtime.senses.attended
        visual = hasattr(self.controller.signal, "cue")
        if self.keys and visual and state is State.CONVERGED and sighting and sighting.blob:
            self.set_output("feature", sighting.blob.feature)
        return self.report(self.controller, state, self.controller.message)


class Search(Leaf):
    """Goes to a goal drawn from a distribution: a new one each time it starts from X or 1.

    It succeeds on arriving, whatever is there, and fails if it stalls or has no goal left.
    """

    INPUT_PORTS = {
        "space": PortInformation(str | Space, description="the kind of goal"),
        "goal": PortInformation(list[float], False, "a goal to take instead of drawing one"),
        "distribution": PortInformation(SearchDistribution, False, "by default, uniform"),
    }
    OUTPUT_PORTS = {}

    def __init__(self, space: str | Space | None = None, name: str = "", **ports: Any) -> None:
        super().__init__(name or f"Search {_label(space)}", {"space": space, **ports})
        _resolve(self.literals.get("space"), SPACES, "search space")
        self.searcher: Searcher | None = None
        self.lent = False  # a schema has lent it a searcher, and decides when that starts over

    def setup(self, **kwargs: Any) -> None:
        super().setup(**kwargs)
        self.searcher = None

    def new_searcher(self, exploring: bool = False) -> Searcher:
        space = _resolve(self.get_input("space"), SPACES, "search space")
        distribution = self.get_input("distribution") or SearchDistribution()
        return Searcher(space, distribution, self.runtime.senses, self.runtime.rng, exploring)

    def initialise(self) -> None:
        goal = self.get_input("goal")
        if self.searcher is None or (self.searcher.spent and not self.lent):
            self.searcher = self.new_searcher()
        if goal is not None and not self.lent:
            self.searcher.visits = 0  # going where it is told spends no budget
        if self.searcher.start(goal) and isinstance(self.searcher.space, GraspOffset):
            self.runtime.tally["grasp_attempts"] += 1

    def update(self) -> Status:
        assert self.searcher
        state = self.searcher.update()
        return self.report(self.searcher.controller, state, self.searcher.message)


def _resolve(value: str | T, registry: Mapping[str, T], kind: str) -> T:
    return choose(value, registry, kind) if isinstance(value, str) else value


def _label(value: object) -> str:
    return value if isinstance(value, str) else type(value).__name__
