"""From experience to the policy that is stored: the simplest that is nearly as good as the best."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from controllers.geometry import Array
from controllers.state import State
from models.qlearning import DISCOUNT, Experience
from models.schema import Action, Vector

TOLERANCE = 0.1  # share of any state's value that simplicity may cost: about one second


def extract_policy(
    experiences: Sequence[Experience], goal: Hashable, names: Sequence[str]
) -> dict[Vector, Action]:
    """A policy for the goal stimulus, over the states that it can reach; empty if it never paid.

    Few trials leave actions of equal worth with unequal estimates. Taking the greedy one in each
    state would store that noise as extra branches.
    """
    if not any(goal in experience.rewards for experience in experiences):
        return {}
    model = _Model(experiences, goal, State.UNKNOWN * len(names))
    choices, best = model.optimal()
    if best[0] <= 0:
        return {}

    def acceptable(candidate: Array) -> bool:
        reached = model.reached(candidate)
        return bool((model.values(candidate)[reached] >= (1 - TOLERANCE) * best[reached]).all())

    def complexity(candidate: Array) -> tuple[int, int, int]:
        used = [candidate[state] for state in model.reached(candidate) if best[state] > 0]
        members = sum(len(model.actions[action]) for action in set(used))
        return len(set(used)), sum(action != candidate[0] for action in used), members

    while True:
        ranked = sorted(model.variations(choices), key=complexity)
        simpler = (c for c in ranked if complexity(c) < complexity(choices) and acceptable(c))
        if (found := next(simpler, None)) is None:
            break
        choices = found

    # Once a pair's superior has its reference, the subordinate stays only if it helps.
    for state in model.reached(choices):
        superior, *rest = model.actions[choices[state]]
        has_reference = model.states[state][names.index(superior)] == State.TRANSIENT
        if rest and has_reference and (superior,) in model.actions:
            alone = choices.copy()
            alone[state] = model.actions.index((superior,))
            choices = alone if acceptable(alone) else choices
    reached = [state for state in model.reached(choices) if best[state] > 0]
    return {model.states[state]: model.actions[choices[state]] for state in reached}


class _Model:
    """Mean discounted rewards and transitions. State 0 is the first state."""

    def __init__(self, experiences: Sequence[Experience], goal: Hashable, start: Vector) -> None:
        vectors = (vector for e in experiences for vector in (e.state, e.outcome))
        self.states = list(dict.fromkeys([start, *vectors]))
        self.actions = sorted({e.action for e in experiences}, key=lambda a: (len(a), a))
        size = len(self.states)
        self._rows = np.arange(size)
        self._tries = np.zeros((size, len(self.actions)))
        self._rewards = np.zeros_like(self._tries)
        self._onward = np.zeros((*self._tries.shape, size))
        for e in experiences:
            pair = self.states.index(e.state), self.actions.index(e.action)
            self._tries[pair] += 1
            if goal in e.rewards:
                self._rewards[pair] += DISCOUNT**e.seconds
            elif not e.terminal:
                self._onward[*pair, self.states.index(e.outcome)] += DISCOUNT**e.seconds
        self._rewards /= np.maximum(self._tries, 1)
        self._onward /= np.maximum(self._tries, 1)[..., None]

    def values(self, choices: Array) -> Array:
        staying = np.eye(len(choices)) - self._onward[self._rows, choices]
        return np.linalg.solve(staying, self._rewards[self._rows, choices])

    def optimal(self) -> tuple[Array, Array]:
        choices = self._rewards.argmax(axis=1)
        while True:
            values = self.values(choices)
            q = self._rewards + self._onward @ values
            better = q.max(axis=1) > values + 1e-9
            if not better.any():
                return choices, np.where(values > 1e-9, values, 0.0)
            choices = np.where(better, q.argmax(axis=1), choices)

    def reached(self, choices: Array) -> list[int]:
        found = [0]
        for state in found:
            following = np.flatnonzero(self._onward[state, choices[state]]).tolist()
            found += [other for other in following if other not in found]
        return found

    def variations(self, choices: Array) -> Iterator[Array]:
        """The policy with one action swapped in: in one state, for one action, or everywhere."""
        reached = self.reached(choices)
        places = [self._rows == state for state in reached]
        places += [choices == action for action in set(choices[reached])]
        for action in range(len(self.actions)):
            for place in (*places, True):
                yield np.where(place & (self._tries[:, action] > 0), action, choices)
