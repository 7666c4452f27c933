"""BehaviorTree.CPP's leaves. A class's docstring is its entry in the reference."""

from collections.abc import Sequence
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.ports import PortInformation

from controllers.errors import SearchtrackError
from executive.nodes.ports import KeywordPorts
from executive.scope import now
from executive.xml.decorators import ROUNDING, Measured


class AlwaysSuccess(Behaviour):
    """Succeeds at once."""

    def update(self) -> Status:
        return Status.SUCCESS


class AlwaysFailure(Behaviour):
    """Fails at once."""

    def update(self) -> Status:
        return Status.FAILURE


class Sleep(Measured, Behaviour):
    """Waits, and then succeeds."""

    INPUT_PORTS = {"msec": PortInformation(float, description="milliseconds of robot time")}

    def __init__(self, name: str, **ports: Any) -> None:
        super().__init__(name, ports)

    def initialise(self) -> None:
        self._due = now() + self.seconds() - ROUNDING

    def update(self) -> Status:
        return Status.SUCCESS if now() >= self._due else Status.RUNNING


class SetBlackboard(KeywordPorts, Behaviour):
    """Writes a value, or copies another key's, and succeeds."""

    INPUT_PORTS = {"value": PortInformation(object, description="what to write")}
    OUTPUT_PORTS = {
        "output_key": PortInformation(object, description="the key; braces are optional")
    }

    def __init__(self, name: str, **ports: Any) -> None:
        super().__init__(name, ports)
        if "output_key" not in self.keys:
            raise SearchtrackError("SetBlackboard needs its output_key port")

    def update(self) -> Status:
        self.set_output("output_key", self.get_input("value"))
        return Status.SUCCESS


class Placeholder(Behaviour):
    """Stands for a node that could not be built, so that the rest can be checked and drawn."""

    def __init__(
        self, name: str, children: Sequence[Behaviour] = (), keys: Sequence[str] = ()
    ) -> None:
        super().__init__(name)
        self.children = list(children)
        self.mentions = list(keys)  # which it may, for all we know, write
        self.drawn_elsewhere = False  # it is a sound call of a tree that has its own picture
        for child in children:
            child.parent = self

    def update(self) -> Status:
        raise SearchtrackError("a placeholder cannot be ticked")
