"""BehaviorTree.CPP's decorators. A class's docstring is its entry in the reference."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from py_trees import decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Access, Status
from py_trees.ports import PortInformation

from controllers.errors import SearchtrackError
from executive.nodes.ports import KeywordPorts
from executive.scope import now

ROUNDING = 1e-9  # s; a sum of periods may fall this short of a round duration


class Inverter(decorators.Inverter):
    """Swaps its child's success and failure."""


class ForceSuccess(decorators.FailureIsSuccess):
    """Succeeds when its child ends, however it ends."""


class ForceFailure(decorators.SuccessIsFailure):
    """Fails when its child ends, however it ends."""


class KeepRunningUntilFailure(decorators.SuccessIsRunning):
    """Starts its child again after each success."""


class Measured(KeywordPorts):
    """A node with one amount, which either of its ports may give: the format's, or py_trees'."""

    OUTPUT_PORTS = {}
    LEAST: ClassVar[int] = 0

    def __init__(self, name: str, ports: dict[str, Any], **base: Any) -> None:
        super().__init__(name, ports, **base)
        if len(given := self.keys | self.literals) != 1:
            choice = " or ".join(self.INPUT_PORTS)
            raise SearchtrackError(f"{type(self).__name__} needs its {choice} port, but not both")
        (self.port,) = given
        if self.literals:
            self.amount()

    def amount(self) -> float:
        amount: float = self.get_input(self.port)
        if amount < self.LEAST:
            raise SearchtrackError(f"{self.port} should be {self.LEAST} or more, not {amount}")
        return amount

    def seconds(self) -> float:
        return self.amount() / (1000 if self.port.endswith("msec") else 1)


class _Loop(Measured, decorators.Decorator):
    """Starts its child again when it ends as `AGAIN`: in the same tick, if it had been running."""

    AGAIN: ClassVar[Status]
    LEAST = -1

    def __init__(self, name: str, child: Behaviour, **ports: Any) -> None:
        super().__init__(name, ports, child=child)

    def initialise(self) -> None:
        self._rounds = 0
        if self.decorated.status is not Status.INVALID:
            self.decorated.stop(Status.INVALID)

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.initialise()
        while self._more():
            was_running = self.decorated.status is Status.RUNNING
            yield from self.decorated.tick()
            if self.decorated.status is not self.AGAIN:
                break
            self._rounds += 1
            # py_trees' dialect always waits for the next tick.
            if not was_running or self.port in ("num_failures", "num_success"):
                break
        if (status := self.update()) is not Status.RUNNING:
            self.stop(status)
        self.status = status
        yield self

    def update(self) -> Status:
        if not self._more():
            return self.AGAIN
        return Status.RUNNING if self.decorated.status is self.AGAIN else self.decorated.status

    def _more(self) -> bool:
        return (most := self.amount()) == -1 or self._rounds < most


class RetryUntilSuccessful(_Loop):
    """Starts its child again after each failure, until the attempts are used up."""

    AGAIN = Status.FAILURE
    INPUT_PORTS = {
        "num_attempts": PortInformation(int, False, "attempts in all; -1 is for ever"),
        "num_failures": PortInformation(int, False, "py_trees' name for the same"),
    }


class Repeat(_Loop):
    """Starts its child again after each success, until the cycles are done or it fails."""

    AGAIN = Status.SUCCESS
    INPUT_PORTS = {
        "num_cycles": PortInformation(int, False, "successes in all; -1 is for ever"),
        "num_success": PortInformation(int, False, "py_trees' name for the same"),
    }


class Timeout(Measured, decorators.Timeout):
    """Halts its child and fails if that runs for too long."""

    INPUT_PORTS = {
        "msec": PortInformation(float, False, "milliseconds of robot time; 0 is no limit"),
        "duration": PortInformation(float, False, "py_trees' way: the same in seconds"),
    }

    def __init__(self, name: str, child: Behaviour, **ports: Any) -> None:
        super().__init__(name, ports, child=child)

    def initialise(self) -> None:
        self.duration = self.seconds() or (float("inf") if self.port == "msec" else 0.0)
        super().initialise()


class Delay(Measured, decorators.Decorator):
    """Waits, and then runs its child."""

    INPUT_PORTS = {"delay_msec": PortInformation(float, description="milliseconds of robot time")}

    def __init__(self, name: str, child: Behaviour, **ports: Any) -> None:
        super().__init__(name, ports, child=child)

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.stop(Status.INVALID)
            self._due = now() + self.seconds() - ROUNDING
            self.status = Status.RUNNING
        yield from super().tick() if now() >= self._due else [self]

    def update(self) -> Status:
        return self.decorated.status


class SubTree(decorators.PassThrough):
    """Runs the tree named by `ID`, with keys of its own."""

    def __init__(self, name: str, child: Behaviour, entries: Mapping[str, Any]) -> None:
        super().__init__(name, child)
        # Written on the first tick, so that they land on the blackboard that the tree runs with.
        self.entries, self._written = entries, False
        if entries:
            client = self.attach_blackboard_client()
            for number, key in enumerate(entries):  # py_trees reads a dot as an attribute
                client.register_key(str(number), Access.WRITE, remap_to=f"/{key}")

    def setup(self, **kwargs: Any) -> None:
        self._written = False

    def initialise(self) -> None:
        if not self._written:
            for number, value in enumerate(self.entries.values()):
                self.blackboards[0].set(str(number), value)
        self._written = True
