"""Ways to choose a planner's next action. Add your own to `STRATEGIES`, or pass it to a node."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models.information import Information

GOAL = "goal"
GOOD_ENOUGH = 0.75  # predicted success from which trying beats looking
LEAST_RATE = 0.15  # nats per second that a look must promise
EPSILON = -9.6  # nats: between the entropies of one sharp grasp pose and of two


@dataclass(frozen=True)
class Round:
    """What a strategy may know."""

    looks: list[str]  # not yet tried
    retries: list[str]  # missed once
    information: Mapping[str, Information]  # of both of those
    seconds: Mapping[str, float]  # that each is expected to take
    entropy: float
    success: float  # predicted, of the goal action now
    epsilon: float
    rng: np.random.Generator


@dataclass(frozen=True)
class Choice:
    action: str | None  # a look, `GOAL`, or None to give up
    why: str


@dataclass(frozen=True)
class Strategy(ABC):
    """Subclass it as a frozen dataclass."""

    free: bool = False  # take every feature from each view, and not only the one looked for
    samples_goal: bool = False  # act at a draw from the posterior, and not at its best

    @abstractmethod
    def choose(self, now: Round) -> Choice: ...


@dataclass(frozen=True)
class Paper(Strategy):
    """Algorithm 1 as printed. Where that would loop for ever, it gives up."""

    samples_goal: bool = True

    def choose(self, now: Round) -> Choice:
        if now.entropy < now.epsilon:
            return Choice(GOAL, f"the entropy is below ε = {now.epsilon:g}")
        if not now.looks:
            return Choice(None, f"no look is left, and the entropy is above ε = {now.epsilon:g}")
        best = max(now.looks, key=lambda kind: now.information[kind].if_found)
        return Choice(best, f"it tells most if found: {now.information[best].if_found:.2f} nats")


@dataclass(frozen=True)
class Default(Strategy):
    """Looks only while that is worth its time, and allows for a look finding nothing."""

    free: bool = True

    def choose(self, now: Round) -> Choice:
        if now.success >= GOOD_ENOUGH:
            return Choice(GOAL, "success is likely enough")
        for kinds in (now.looks, now.retries):
            rates = {kind: now.information[kind].overall / now.seconds[kind] for kind in kinds}
            if rates and rates[best := max(rates, key=rates.__getitem__)] > LEAST_RATE:
                return Choice(best, f"it tells most for its time: {rates[best]:.2f} nats/s")
        return Choice(GOAL, "no look is worth its time")


@dataclass(frozen=True)
class Random(Strategy):
    """A baseline: looks in any order, until success is likely enough."""

    def choose(self, now: Round) -> Choice:
        if now.success >= GOOD_ENOUGH or not now.looks:
            return Choice(GOAL, "success is likely enough" if now.looks else "no look is left")
        return Choice(now.looks[now.rng.integers(len(now.looks))], "drawn at random")


@dataclass(frozen=True)
class Exhaustive(Strategy):
    """A baseline: every look, then the goal."""

    def choose(self, now: Round) -> Choice:
        return Choice(now.looks[0], "it is next") if now.looks else Choice(GOAL, "no look is left")


STRATEGIES: dict[str, Strategy] = {
    "default": Default(),
    "paper": Paper(),
    "random": Random(),
    "exhaustive": Exhaustive(),
}
