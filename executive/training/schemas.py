"""Learning one schema, trial by trial."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from py_trees.common import Status
from py_trees.composites import Sequence

from controllers.errors import SearchtrackError
from controllers.geometry import Array
from executive.loop import Executive
from executive.scope import Scope
from executive.training.context import Context
from executive.training.practice import Practice
from models.distribution import SearchDistribution
from models.library import Library
from models.policy import extract_policy
from models.qlearning import QLearner
from models.reward import Reward
from models.schema import Action, SchemaModel, Vector
from sim.scene import Scene
from sim.world import World

TRIAL_TIME = 40.0  # s of robot time
PROOF = 4  # trials in a row
OVERTIME = 3  # times a context's trials after which a lesson ends regardless


@dataclass(frozen=True)
class Trial:
    seconds: float  # of robot time, not counting the opening
    rewards: int
    converged: bool  # whether the final TRACK did
    on_policy: bool  # whether it followed the policy so far, instead of exploring


class Lesson:
    """The learning of one context. `trial()` adds experience, and `schema()` is what it comes to.

    The state vector hides some of the world, so a path through it can look good and be impossible.
    Every other pair of trials therefore follows the policy that would be stored, and so does the
    last third: the experience of such a policy failing is what corrects the values.
    """

    def __init__(
        self,
        context: Context,
        world: World,
        library: Library,
        seed: int = 0,
        robot: str = "panda",
        folder: Path = Path(),
    ) -> None:
        self.context, self._world, self._library = context, world, library
        self._rng = np.random.default_rng([seed, *context.name.encode()])
        self._scenes = [
            Scene.of(
                {"thing": {"source": thing} if isinstance(thing, str) else thing},
                robot,
                folder / f"context {context.name}",
            )
            for thing in context.objects
        ]
        with library.in_use():
            self._stimulus = context.stimulus()
        self.body = world.reset(self._scenes[0]).robot.body
        self._learner = QLearner(context.actions(self.body), self._rng)
        self.experiences = self._learner.experiences
        self._distributions: dict[str, SearchDistribution] = {}
        self.outcomes: dict[str, list[Array]] = {}
        self.trials: list[Trial] = []
        self._candidate: dict[Vector, Action] = {}  # kept, after the last trial, while it works
        self._proof = self._lapses = 0

    def trial(self) -> Trial:
        context, seed = self.context, int(self._rng.integers(2**32))
        world = self._world.reset(self._scenes[self._rng.integers(len(self._scenes))], seed)
        opening = context.openings[len(self.trials) % len(context.openings)]
        reward, number = Reward(), len(self.trials)
        testing = number % 4 >= 2 or number >= context.trials * 2 / 3
        policy = self._policy() if testing else {}
        if number >= context.trials:
            self._candidate = policy
        with self._library.in_use(), Scope().entered():
            practice = Practice(context, self._learner, self._distributions, reward, policy)
            practice.strict = bool(self._candidate)
            first = opening(world, self._rng) if opening else None
            root = Sequence("trial", True, [first, practice] if first else [practice])
            executive = Executive(root, world.robot, seed)

        unearned = 0
        while executive.tick() is Status.RUNNING and practice.seconds < TRIAL_TIME:
            if not practice.seconds:  # what the opening finds cannot pay again
                reward.collect(executive.runtime.claims.made)
                unearned = len(reward.paid)
        converged = practice.status is Status.SUCCESS
        for name, searcher in practice.searchers.items() if converged else ():
            outcome = searcher.space.outcome(searcher.goal, executive.runtime.senses)
            if outcome is not None:
                outcomes = self.outcomes.setdefault(name, [])
                outcomes.append(outcome)
                self._distributions[name] = SearchDistribution.fit(outcomes, searcher.space.grain)
        self.trials.append(
            Trial(practice.seconds, len(reward.paid) - unearned, converged, bool(policy))
        )
        if self._candidate:
            self._proof, self._lapses = (
                (self._proof + 1) * converged,
                self._lapses + (not converged),
            )
        if self._lapses > 1:  # one failure may be the world's doing
            self._candidate, self._lapses = {}, 0
        return self.trials[-1]

    @property
    def finished(self) -> bool:
        """The context's trials are over, and the policy has since worked several times in a row."""
        return self._proof >= PROOF or len(self.trials) >= OVERTIME * self.context.trials

    def schema(self, learned_by: str | None = None) -> SchemaModel:
        context = self.context
        if not (policy := self._policy()):
            raise SearchtrackError(
                f'context "{context.name}": the final TRACK never converged in '
                f"{len(self.trials)} trials; check that its objects show the stimulus"
            )
        return SchemaModel(
            name=context.name,
            description=context.description,
            elements=dict(context.elements),
            policy=policy,
            distributions=dict(self._distributions),
            learned_by=learned_by,
        )

    def _policy(self) -> dict[Vector, Action]:
        kinds = {name: element.kind for name, element in self.context.elements.items()}
        return self._candidate or extract_policy(self.experiences, self._stimulus, kinds)
