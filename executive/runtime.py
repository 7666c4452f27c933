"""What the nodes of one executive share."""

from collections import Counter, deque
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from controllers.controller import Controller
from controllers.robot import Robot
from controllers.senses import Senses
from executive.claims import Claims

if TYPE_CHECKING:
    from models.instances import Table

LONGEST_ACCOUNT = 200  # entries; the oldest give way


@dataclass(frozen=True)
class Entry:
    """One line of a run's account."""

    time: float
    node: str
    state: str
    message: str


@dataclass(frozen=True)
class Decision:
    """One round of a planner: what it chose, and why."""

    time: float
    node: str
    choice: str  # the child that runs next
    why: str
    information: dict[str, float]  # nats that each candidate look tells about the goal
    entropy: float  # of the goal posterior, in nats
    predicted_success: float  # of the goal action, were it taken now
    identity: dict[str, float]  # Pr(O | Z) of the likeliest objects, and of "unknown"
    goal_samples: list[tuple[float, float, float, float]]  # x, y, z, θ from the goal posterior
    outline: list[tuple[float, float]]  # the thing, as points seen from above


class Runtime:
    def __init__(self, robot: Robot, seed: int) -> None:
        self.senses = Senses(robot)
        self.claims = Claims()
        self.rng = np.random.default_rng(seed)
        self.account: deque[Entry] = deque(maxlen=LONGEST_ACCOUNT)
        self.decisions: deque[Decision] = deque(maxlen=LONGEST_ACCOUNT)
        self.recognised: str | None = None  # the last answer to "what is this?"
        self.tally: Counter[str] = Counter()
        self._controllers: dict[tuple[Any, ...], Controller] = {}

    def controller(self, *parts: Any) -> Controller:
        """The controller with these parts that is under way, or else a new one.

        Its filters thus outlive a leaf's re-initialisation, and pass from one branch to another.
        """
        if parts not in self._controllers:
            self._controllers = {key: c for key, c in self._controllers.items() if c.live}
            self._controllers[parts] = Controller(self.senses, *parts)
        return self._controllers[parts]

    @cached_property
    def table(self) -> "Table":
        from models.instances import Table  # the belief's libraries are slow to import

        return Table()

    def note(self, node: str, state: str, message: str) -> None:
        self.account.append(Entry(round(self.senses.time, 3), node, state, message))
