"""What any policy is worth, going by the trials so far."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

import numpy as np

from controllers.geometry import Array
from controllers.state import State
from models.qlearning import DISCOUNT, Experience
from models.schema import Action, Vector

ELSEWHERE = 0.3  # weight of the other states' values beside the first's
INSTANT = 0.15  # s within which a step has done nothing
SHORTLIST = 4  # actions of each state that the climb tries


class Returns:
    """The values of policies, by Watkins's Q(λ) with λ = 1.

    A policy is `choices`: an action's index for each state, of which 0 is the first.

    The state vector hides some of the world, so steps that each pay may not pay in a row. A return
    therefore follows what really happened for as long as the trial agreed with the policy.
    """

    def __init__(
        self, experiences: Sequence[Experience], goal: Hashable, kinds: Mapping[str, str]
    ) -> None:
        vectors = (vector for e in experiences for vector in (e.state, e.outcome))
        self.states = list(dict.fromkeys([State.UNKNOWN * len(kinds), *vectors]))
        self.actions = sorted({e.action for e in experiences}, key=lambda a: (len(a), a))
        self._rows = np.arange(len(self.states))
        self._state = np.array([self.states.index(e.state) for e in experiences])
        self._effect = np.array([_effects(self.actions, state, kinds) for state in self.states])
        asked = [self.actions.index(e.action) for e in experiences]
        self._action = self._effect[self._state, asked]
        self._outcome = np.array([self.states.index(e.outcome) for e in experiences])
        self._paid = np.array([goal in e.rewards for e in experiences])
        self._ends = self._paid | [e.terminal for e in experiences]
        idle = [e.seconds < INSTANT and State.TRANSIENT not in e.outcome for e in experiences]
        self._idle = ~self._paid & idle
        self._clock = np.cumsum([0, *(e.cost for e in experiences)])
        # A trial has one vote on each choice, however often it went round a loop.
        choice = np.cumsum(self._state == 0), self._state, self._action
        _, same, visits = np.unique(choice, axis=1, return_inverse=True, return_counts=True)
        self._votes = 1 / visits[same.ravel()]
        self._tries = np.zeros((len(self.states), len(self.actions)))
        np.add.at(self._tries, (self._state, self._action), self._votes)
        self._tries = np.take_along_axis(self._tries, self._effect, axis=1)
        self._follows = np.append(self._state[1:] == self._outcome[:-1], False) & ~self._ends
        self._leads: dict[tuple[int, int], set[int]] = defaultdict(set)
        steps = np.column_stack([self._state, self._action, self._outcome])[~self._paid]
        for state, action, outcome in steps.tolist():
            self._leads[state, action].add(outcome)

    def values(self, choices: Array) -> Array:
        first = self._taken(choices)
        goes_on = np.append(np.diff(first) == 1, False) & self._follows[first]
        stops = first[~goes_on]
        last, state = stops[np.searchsorted(stops, first)], self._state[first]
        share = DISCOUNT ** (self._clock[last + 1] - self._clock[first]) * self._votes[first]
        share /= self._tries[state, choices[state]]
        staying = np.eye(len(choices))
        np.subtract.at(staying, (state, self._outcome[last]), share * ~self._ends[last])
        return np.linalg.solve(staying, np.bincount(state, share * self._paid[last], len(choices)))

    def idle_steps(self, choices: Array) -> float:
        """How many steps of a trial end at once, with nothing under way."""
        taken = self._taken(choices)
        state = self._state[taken]
        share = 1 / np.bincount(state)[state]
        staying = np.eye(len(choices)) * (1 + 1e-3)  # so that an endless loop has an answer
        np.subtract.at(staying, (state, self._outcome[taken]), share * ~self._ends[taken])
        idle = np.bincount(state, share * self._idle[taken], len(choices))
        return float(np.linalg.solve(staying, idle)[0])

    def _taken(self, choices: Array) -> Array:
        """The experiences that agree with a policy."""
        return np.flatnonzero(self._action == self._effect[self._rows, choices][self._state])

    def optimal(self) -> tuple[Array, Array]:
        """Climb one choice at a time. With hidden state, policy iteration can fall instead."""

        def worth(choices: Array) -> float:
            values = self.values(choices)
            return float(values[0] + ELSEWHERE * values.mean())

        choices = self._tries.argmax(axis=1)
        most, before = worth(choices), -1.0
        while most > before:
            before = most
            for state, action in self._promising(choices):
                step = np.where(self._rows == state, action, choices)
                if (found := worth(step)) > most + 1e-9:
                    choices, most = step, found
        values = self.values(choices)
        return choices, np.where(values > 1e-9, values, 0.0)

    def _promising(self, choices: Array) -> Iterator[tuple[int, int]]:
        """Each state's best few actions, judged one step ahead. Later states come first."""
        onward = self._paid + ~self._ends * self.values(choices)[self._outcome]
        returns = self._votes * onward * DISCOUNT ** np.diff(self._clock)
        q = np.zeros_like(self._tries)
        np.add.at(q, (self._state, self._action), returns / self._tries[self._state, self._action])
        q = np.take_along_axis(q, self._effect, axis=1)
        for state in reversed(range(len(q))):
            best = np.argsort(-q[state], kind="stable")[:SHORTLIST]
            yield from ((state, action) for action in best if q[state, action] > 0)

    def tries_of(self, choices: Array) -> Array:
        return self._tries[self._rows, choices]

    def reached(self, choices: Array) -> list[int]:
        found = [0]
        for state in found:
            following = self._leads[state, self._effect[state, choices[state]]]
            found += sorted(following.difference(found))
        return found

    def variations(self, choices: Array) -> Iterator[Array]:
        """The policy with one action swapped in: in one state, for one action, or everywhere."""
        reached = self.reached(choices)
        places = [self._rows == state for state in reached]
        places += [choices == action for action in set(choices[reached])]
        for action in range(len(self.actions)):
            for place in (*places, True):
                yield np.where(place & (self._tries[:, action] > 0), action, choices)


def _effects(actions: Sequence[Action], state: Vector, kinds: Mapping[str, str]) -> list[int]:
    """For each action, the first that does the same in this state, so that they share evidence.

    A TRACK without a reference asks for no motion, so its priority does not matter.
    """
    states = dict(zip(kinds, state, strict=True))
    idle = {n for n in kinds if kinds[n] == "track" and states[n] == State.NO_REFERENCE}
    effects = [sorted(action) if idle.intersection(action) else list(action) for action in actions]
    return [effects.index(effect) for effect in effects]
