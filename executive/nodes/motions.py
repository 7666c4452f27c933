"""Task-level leaves that move one part of the robot, or none."""

from typing import Any

from py_trees.common import Status
from py_trees.ports import BehaviourWithPorts, PortInformation

from controllers.errors import SearchtrackError
from controllers.features import Feature
from controllers.signals import SIGNALS
from controllers.signals.base import Signal
from executive.nodes.leaves import Leaf
from executive.nodes.ports import Ported


class Motion(Leaf):
    """Drives one of the robot's own signals to the reference in its only port, if it has one."""

    INPUT_PORTS: dict[str, PortInformation] = {}
    OUTPUT_PORTS = {}
    SIGNAL: Signal

    def __init__(self, name: str = "", **ports: Any) -> None:
        super().__init__(name or type(self).__name__, ports)

    def initialise(self) -> None:
        reference = next((self.get_input(port) for port in self.INPUT_PORTS), None)
        self.controller = self.runtime.controller(self.SIGNAL, None, None, reference)

    def update(self) -> Status:
        return self.report(self.controller, self.controller.update(), self.controller.message)


class MoveHand(Motion):
    """Moves the fingertips straight to a point, pointing down; FAILURE if they stall short."""

    INPUT_PORTS = {
        "to": PortInformation(
            tuple[float, float, float] | tuple[float, float, float, float],
            description="x, y, z, and perhaps a yaw in degrees",
        )
    }
    OUTPUT_PORTS = {}
    SIGNAL = SIGNALS["hand pose"]


class LookAt(Motion):
    """Turns the head to a point. To look at an object, use `Find`."""

    INPUT_PORTS = {
        "point": PortInformation(
            tuple[float, float] | tuple[float, float, float] | Feature,
            description="x, y and perhaps z, or a feature",
        )
    }
    OUTPUT_PORTS = {}
    SIGNAL = SIGNALS["gaze"]


class Release(Motion):
    """Opens the fingers fully, wherever the hand is."""

    INPUT_PORTS = {}
    OUTPUT_PORTS = {}
    SIGNAL = SIGNALS["opening"]


class GoHome(Motion):
    """Takes the hand straight up, and then home, out of the camera's way. It keeps its grip."""

    INPUT_PORTS = {}
    OUTPUT_PORTS = {}
    SIGNAL = SIGNALS["withdrawal"]


class Wait(Ported, BehaviourWithPorts):
    """Holds still for some seconds of robot time."""

    INPUT_PORTS = {"seconds": PortInformation(float, description="how long")}
    OUTPUT_PORTS = {}

    def __init__(self, seconds: float | str | None = None, name: str = "", **ports: Any) -> None:
        super().__init__(name or "Wait", {"seconds": seconds, **ports})
        _duration(self.literals.get("seconds", 0.0))

    def initialise(self) -> None:
        self._until = self.runtime.senses.time + _duration(self.get_input("seconds"))

    def update(self) -> Status:
        return Status.SUCCESS if self.runtime.senses.time >= self._until - 1e-9 else Status.RUNNING


def _duration(seconds: float) -> float:
    if seconds < 0:
        raise SearchtrackError(f"seconds should not be negative, as {seconds:g} is")
    return seconds
