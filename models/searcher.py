"""A SEARCH action: draw a goal from the distribution, go there, and remember having been."""

from typing import Any

import numpy as np

from controllers.controller import Controller
from controllers.errors import SearchtrackError
from controllers.geometry import Array
from controllers.grasps import Grasp
from controllers.senses import Senses
from controllers.signals.base import Absent, numbers
from controllers.spaces import Space
from controllers.state import State
from models.distribution import SearchDistribution

POOL = 128  # samples of the uniform part, and as many of the modes
CONTENDERS = 24  # draws among which the one that covers most probability is taken
LONGEST_WAIT = 15.0  # s for a sensor that gives nothing
MODE_BONUS = 1.3  # so that sampling noise does not outbid a mode's own centre


class Searcher:
    """The pool of samples stands for the probability that is left: a visit removes those it covers.

    While `exploring` a space whose outcomes are the goals themselves, it draws uniformly: learning
    from its own favourites would only confirm them.
    """

    def __init__(
        self,
        space: Space,
        distribution: SearchDistribution,
        senses: Senses,
        rng: np.random.Generator,
        exploring: bool = False,
    ) -> None:
        if any(len(mode.mean) != len(space.axes) for mode in distribution.modes):
            raise SearchtrackError(f"a search distribution does not fit the axes {space.axes}")
        self.space, self._senses, self._rng = space, senses, rng
        self._exploring = exploring and type(space).outcome is Space.outcome
        self._distribution = SearchDistribution() if self._exploring else distribution
        self.controller: Controller | None = None
        self.goal: Array | None = None
        self.state, self.message = State.UNKNOWN, ""
        self.spent = False
        self.visits = 0
        self._pool: Array | None = None
        self._guide = senses.guide
        self._settled, self._hindered, self._under_way = 0.0, 0.0, False

    @property
    def samples(self) -> Array:
        """Goals that stand for the probability that is left."""
        return np.empty((0, len(self.space.axes))) if self._pool is None else self._pool

    @property
    def weights(self) -> Array:
        return np.empty(0) if self._pool is None else self._mass

    def start(self, given: Any = None) -> bool:
        """Go on with a goal that is under way, or else take a new one. True if it took one."""
        space, senses = self.space, self._senses
        if self.controller and self.controller.live:
            same = given is not None and self.goal is not None and np.array_equal(given, self.goal)
            under_way = self.state is State.TRANSIENT
            if (under_way and given is None) or (same and self.state is not State.NO_REFERENCE):
                return False
        self.controller, self._under_way = None, False
        self._guide = senses.guide
        handed = self._guide.goals.get(space.name)
        parent = None if handed is not None and not len(handed) else space.parent(senses)
        if isinstance(parent, Absent):
            self.message = parent.reason
            return False
        if handed is not None:
            self._pool, self._mass = handed, np.ones(len(handed))
            self._centres = handed[:0]
        elif isinstance(parent, Grasp):  # visits made relative to another feature say nothing
            self._pool = None
        goal = None
        if self.visits < space.budget:
            meaning = ", ".join(space.axes)
            goal = self._draw() if given is None else numbers(given, (len(space.axes),), meaning)
        if goal is None:
            self.spent, self.message = True, space.exhausted
            return False
        self.goal, self._settled, self._under_way = goal, 0.0, True
        reference = space.reference(goal, parent, senses)
        self.controller = Controller(senses, space.signal, None, space.effector, reference)
        return True

    def update(self) -> State:
        self.state = self.controller.update() if self.controller else State.NO_REFERENCE
        if self.controller:
            self.message = self.controller.message
        hindrance = self.controller and self.space.hindrance(self._senses)
        self._hindered = self._hindered + self._senses.body.period if hindrance else 0.0
        if hindrance:  # a goal is not ticked off unseen
            self.spent, self.message = self._hindered > LONGEST_WAIT, hindrance
            self.state = State.NO_REFERENCE if self.spent else State.TRANSIENT
            return self.state
        if self.state is State.CONVERGED:
            self._settled += self._senses.body.period
            if self._settled < self.space.dwell:
                self.state = State.TRANSIENT
        if self._under_way and self.state is not State.TRANSIENT:
            self._tick_off()
        return self.state

    def _tick_off(self) -> None:
        """A goal counts once it is reached or proves unreachable, and not if it is abandoned."""
        self.visits, self._under_way = self.visits + 1, False
        if self._pool is not None and self.goal is not None:
            left = ~self.space.covers(self.goal, self._pool, self._senses)
            self._pool, self._mass = self._pool[left], self._mass[left]
            if self.space.name in self._guide.goals:
                self._guide.goals[self.space.name] = self._pool

    def _draw(self) -> Array | None:
        space, senses, distribution = self.space, self._senses, self._distribution
        if self._pool is None:
            self._pool = space.uniform(senses, self._rng, POOL)
            self._mass = np.full(POOL, max(distribution.uniform, 1e-9))
            self._centres = np.empty((0, len(space.axes)))
            if distribution.modes:
                self._pool = np.vstack([self._pool, distribution.sample_modes(self._rng, POOL)])
                self._mass = np.append(self._mass, np.full(POOL, 1 - distribution.uniform + 1e-9))
                self._centres = np.array([mode.mean for mode in distribution.modes])
        pool, mass = self._pool, self._mass
        if not len(pool):
            return None
        goals = self._rng.choice(pool, min(CONTENDERS, len(pool)), False, mass / mass.sum())
        goal = goals[0]
        if not self._exploring:
            bonus = np.append(np.ones(len(goals)), np.full(len(self._centres), MODE_BONUS))
            goals = np.vstack([goals, self._centres])
            goal = goals[np.argmax(bonus * [mass @ space.covers(g, pool, senses) for g in goals])]
        return goal
