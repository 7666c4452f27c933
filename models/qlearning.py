"""Semi-Markov Q-learning over state vectors, with every experience replayed."""

from collections import Counter
from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass

import numpy as np

from controllers.geometry import Array
from models.schema import Action, Vector

DISCOUNT = 0.9  # per second of robot time, which is what makes a quick policy a good one
CURIOSITY = 0.25  # the bonus of an action that was tried once; it fades as 1 / sqrt(tries)
LEAST_COST = 0.2  # s, so that an action which changes nothing is not free
BOREDOM = 0.6  # what is left of an action's appeal each time that one trial repeats it in a state
SWEEPS = 40


@dataclass(frozen=True)
class Experience:
    state: Vector
    action: Action
    seconds: float
    outcome: Vector
    terminal: bool
    rewards: Set[Hashable]  # the stimuli that paid during the action
    spent: Set[Hashable]  # those that had paid before it

    @property
    def cost(self) -> float:
        return max(self.seconds, LEAST_COST)


class QLearner:
    """Q has one component for each stimulus, and an action is chosen by their sum.

    A stimulus pays once, so its component is not backed up beyond the payment. That keeps the
    values honest although the state vector does not show what has been paid.
    """

    def __init__(self, actions: Sequence[Action], rng: np.random.Generator) -> None:
        self.actions = list(actions)
        self.experiences: list[Experience] = []
        self._rng = rng
        self._taken: Counter[tuple[Vector, Action]] = Counter()
        self._states: dict[Vector, int] = {}
        self._stimuli: dict[Hashable, int] = {}
        self._rows: list[tuple[int, int, int, float, bool]] = []
        self._paid: list[tuple[int, int]] = []  # rewards and spent stimuli, as bit sets
        self._q = np.zeros((0, len(actions)))
        self._tries: Array = np.zeros((0, len(actions)))

    def choose(self, state: Vector) -> Action:
        """Try everything once, then the best action, with a bonus for those seldom tried."""
        row = self._states.get(state)
        tries = np.zeros(len(self.actions)) if row is None else self._tries[row]
        if row is None or not tries.all():
            return self.actions[self._rng.choice(np.flatnonzero(tries == 0))]
        appeal = self._q[row] + CURIOSITY / np.sqrt(tries)
        repeats = np.array([self._taken[state, action] for action in self.actions])
        return self.actions[int(np.argmax(appeal * BOREDOM**repeats))]

    def begin_trial(self) -> None:
        self._taken.clear()

    def learn(self, experience: Experience) -> None:
        self.experiences.append(experience)
        self._taken[experience.state, experience.action] += 1
        state, outcome = (
            self._states.setdefault(vector, len(self._states))
            for vector in (experience.state, experience.outcome)
        )
        action, discount = self.actions.index(experience.action), DISCOUNT**experience.cost
        self._rows.append((state, action, outcome, discount, experience.terminal))
        self._paid.append((self._bits(experience.rewards), self._bits(experience.spent)))
        self._replay()

    def _bits(self, stimuli: Set[Hashable]) -> int:
        ordered = sorted(stimuli, key=repr)
        return sum(1 << self._stimuli.setdefault(s, len(self._stimuli)) for s in ordered)

    def _replay(self) -> None:
        """Q(s, a) <- mean of γ^seconds (r + Q(s', best a')), which is a step size of 1 / tries."""
        state, action, outcome, discount, terminal = map(np.array, zip(*self._rows, strict=True))
        shape = len(self._states), len(self.actions)
        pair, size = state * shape[1] + action, shape[0] * shape[1]
        self._tries = np.bincount(pair, minlength=size).reshape(shape)
        components = np.arange(len(self._stimuli) + 1)[:, None]
        rewards, spent = (bits >> components & 1 for bits in np.array(self._paid).T)
        share = discount / self._tries.ravel()[pair]
        onward = share * (1 - rewards - spent) * ~terminal
        slots = (pair + components * size).ravel()

        q: Array = np.zeros((len(components), *shape))
        for _ in range(SWEEPS):
            # The last component is optimism: an untried action may lead to a stimulus not yet met.
            q[-1][self._tries == 0] = len(components)
            values = q[:, np.arange(shape[0]), q.sum(axis=0).argmax(axis=1)]
            targets: Array = share * rewards + onward * values[:, outcome]
            q, before = np.bincount(slots, targets.ravel(), q.size).reshape(q.shape), q
            if abs(q - before)[:, self._tries > 0].max() < 1e-3:
                break
        self._q = q.sum(axis=0)
