"""From experience to the policy that is stored: the simplest that is nearly as good as the best."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from controllers.geometry import Array
from controllers.state import State
from models.qlearning import DISCOUNT, Experience
from models.schema import Action, Vector

TOLERANCE = 0.1  # share of any state's value that simplicity may cost: about one second
LUCK = 0.3  # share of a value from one trial that may be chance; it fades as 1 / sqrt(trials)
ELSEWHERE = 0.3  # weight of the other states' values beside the first's
EVIDENCE = 2  # trials of an action in a state before its value there can veto a policy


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
    support = model.tries_of(choices)

    def acceptable(candidate: Array) -> bool:
        tries = model.tries_of(candidate)
        judged = [s for s in model.reached(candidate) if not s or tries[s] >= EVIDENCE]
        least = best * (1 - TOLERANCE - LUCK / np.sqrt(np.minimum(tries, support).clip(1)))
        return bool((model.values(candidate)[judged] >= least[judged]).all())

    def complexity(candidate: Array) -> tuple[int, ...]:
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
    """The values of policies, by Watkins's Q(λ) with λ = 1. State 0 is the first state.

    The state vector hides some of the world, so steps that each pay may not pay in a row. A return
    therefore follows what really happened for as long as the trial agreed with the policy.
    """

    def __init__(self, experiences: Sequence[Experience], goal: Hashable, start: Vector) -> None:
        vectors = (vector for e in experiences for vector in (e.state, e.outcome))
        self.states = list(dict.fromkeys([start, *vectors]))
        self.actions = sorted({e.action for e in experiences}, key=lambda a: (len(a), a))
        self._rows = np.arange(len(self.states))
        self._state = np.array([self.states.index(e.state) for e in experiences])
        self._action = np.array([self.actions.index(e.action) for e in experiences])
        self._outcome = np.array([self.states.index(e.outcome) for e in experiences])
        self._paid = np.array([goal in e.rewards for e in experiences])
        self._ends = self._paid | [e.terminal for e in experiences]
        self._clock = np.cumsum([0, *(e.cost for e in experiences)])
        # A trial has one vote on each choice, however often it went round a loop.
        choice = np.cumsum(self._state == 0), self._state, self._action
        _, same, visits = np.unique(choice, axis=1, return_inverse=True, return_counts=True)
        self._votes = 1 / visits[same.ravel()]
        self._tries = np.zeros((len(self.states), len(self.actions)))
        np.add.at(self._tries, (self._state, self._action), self._votes)

    def values(self, choices: Array) -> Array:
        agreed = self._action == choices[self._state]
        goes_on = np.roll(agreed & (self._state == np.roll(self._outcome, 1)), -1)
        stops = np.flatnonzero(self._ends | ~goes_on)
        first = np.flatnonzero(agreed)
        last, state = stops[np.searchsorted(stops, first)], self._state[first]
        share = DISCOUNT ** (self._clock[last + 1] - self._clock[first]) * self._votes[first]
        share /= self._tries[state, choices[state]]
        staying = np.eye(len(choices))
        np.subtract.at(staying, (state, self._outcome[last]), share * ~self._ends[last])
        return np.linalg.solve(staying, np.bincount(state, share * self._paid[last], len(choices)))

    def optimal(self) -> tuple[Array, Array]:
        """Climb one choice at a time. With hidden state, policy iteration can fall instead."""

        def worth(choices: Array) -> float:
            values = self.values(choices)
            return float(values[0] + ELSEWHERE * values.mean())

        choices = self._tries.argmax(axis=1)
        while True:
            steps = [np.where(self._rows == s, a, choices) for s, a in np.argwhere(self._tries)]
            best = max(steps, key=worth)
            if worth(best) <= worth(choices) + 1e-9:
                values = self.values(choices)
                return choices, np.where(values > 1e-9, values, 0.0)
            choices = best

    def tries_of(self, choices: Array) -> Array:
        return self._tries[self._rows, choices]

    def reached(self, choices: Array) -> list[int]:
        taken = (self._action == choices[self._state]) & ~self._paid
        found = [0]
        for state in found:
            following = np.unique(self._outcome[taken & (self._state == state)]).tolist()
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
