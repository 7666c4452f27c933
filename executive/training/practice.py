"""A skill that is still being learned: it has a branch for every action, and a learner chooses."""

from collections.abc import Mapping
from functools import partial

from py_trees.behaviour import Behaviour

from controllers.state import State
from executive.nodes.schema import build_element
from executive.nodes.skill import Skill
from executive.training.context import Context
from models.distribution import SearchDistribution
from models.qlearning import Experience, QLearner
from models.reward import Reward
from models.schema import Action, Vector


class Practice(Skill):
    """It runs on the same machinery as a compiled schema, so what it learns holds there too.

    Where `policy` has an action for the state, that is taken in place of the learner's choice.
    """

    exploring = True
    strict = False  # in a state that the policy lacks, start over as a stored schema would

    def __init__(
        self,
        context: Context,
        learner: QLearner,
        distributions: dict[str, SearchDistribution],
        reward: Reward,
        policy: Mapping[Vector, Action],
    ) -> None:
        super().__init__(context.name, context.elements)
        self._learner, self._reward, self._policy = learner, reward, policy
        self._action: Action = ()
        self.seconds = 0.0
        learner.begin_trial()
        for action in learner.actions:
            self.add_branch(
                " ".join(action),
                partial(self._is_chosen, action),
                action,
                lambda name: build_element(context.elements[name], distributions.get(name)),
            )

    def dithering(self) -> bool:
        return bool(self._policy) and super().dithering()  # exploring may look like it

    def _is_chosen(self, action: Action) -> bool:
        return action == self._action

    def _decide(self) -> None:
        otherwise = self._policy.get(State.UNKNOWN * len(self.vector)) if self.strict else None
        known = self._policy.get(self.vector, otherwise)
        self._action = known or self._learner.choose(self.vector)
        self._origin, self._paid, self._since = self.vector, set(self._reward.paid), self.seconds
        super()._decide()

    def _observe(self, guard: Behaviour) -> State:
        state = super()._observe(guard)
        self.seconds += self.runtime.senses.body.period
        self._reward.collect(self.runtime.claims.made)
        if self._deciding or state is not State.TRANSIENT:
            # A budget that runs out while exploring says nothing about the state.
            terminal = state is State.CONVERGED or bool(self.spent_schema(self.members[guard]))
            terminal |= state is State.NO_REFERENCE and bool(self._policy)
            # TRACKs draw nothing, so a policy that they bring back to the same state is stuck.
            tracks = all(self.elements[name].kind == "track" for name in self._action)
            terminal |= tracks and self.vector == self._origin
            seconds, rewards = self.seconds - self._since, self._reward.paid - self._paid
            self._learner.learn(
                Experience(
                    self._origin, self._action, seconds, self.vector, terminal, rewards, self._paid
                )
            )
        return state
