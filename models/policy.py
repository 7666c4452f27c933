"""From experience to the policy that is stored: the simplest that is nearly as good as the best."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from controllers.geometry import Array
from controllers.state import State
from models.qlearning import Experience
from models.returns import Returns
from models.schema import Action, Vector

TOLERANCE = 0.1  # share of any state's value that simplicity may cost: about one second
GUARD = 0.02  # share of its value that a policy pays for each state that needs a guard
LUCK = 0.3  # share of a value from one trial that may be chance; it fades as 1 / sqrt(trials)
HABITUAL = 0.75  # idle steps a trial that count as one; fewer may be a useful test
EVIDENCE = 2  # trials of an action in a state before its value there can veto a policy


def extract_policy(
    experiences: Sequence[Experience], goal: Hashable, kinds: Mapping[str, str]
) -> dict[Vector, Action]:
    """A policy for the goal stimulus, over the states that it can reach; empty if it never paid.

    `kinds` gives each element's kind, in the order of the state vector. Few trials leave actions of
    equal worth with unequal estimates. Taking the greedy one in each state would store that noise
    as extra branches.
    """
    if not any(goal in experience.rewards for experience in experiences):
        return {}
    returns = Returns(experiences, goal, kinds)
    choices, best = returns.optimal()
    if best[0] <= 0:
        return {}
    support = returns.tries_of(choices)

    def acceptable(candidate: Array) -> bool:
        tries = returns.tries_of(candidate)
        judged = [s for s in returns.reached(candidate) if not s or tries[s] >= EVIDENCE]
        least = best * (1 - TOLERANCE - LUCK / np.sqrt(np.minimum(tries, support).clip(1)))
        return bool((returns.values(candidate)[judged] >= least[judged]).all())

    def complexity(candidate: Array) -> tuple[float, ...]:
        """Its branches, then its idle steps. Between equals, the better one wins."""
        used = [candidate[state] for state in returns.reached(candidate) if best[state] > 0]
        guarded = sum(action != candidate[0] for action in used)
        idle = int(returns.idle_steps(candidate) + 1 - HABITUAL)
        worth = returns.values(candidate)[0] * (1 - GUARD) ** guarded
        return len(set(used)), idle, -round(worth, 6)

    while True:
        ranked = sorted([choices, *returns.variations(choices)], key=complexity)
        if (found := next(c for c in ranked if c is choices or acceptable(c))) is choices:
            break
        choices = found

    # Once a pair's superior has its reference, the subordinate stays only if it helps.
    for state in returns.reached(choices):
        superior, *rest = returns.actions[choices[state]]
        has_reference = returns.states[state][[*kinds].index(superior)] == State.TRANSIENT
        if rest and has_reference and (superior,) in returns.actions:
            alone = choices.copy()
            alone[state] = returns.actions.index((superior,))
            choices = alone if acceptable(alone) else choices
    reached = [state for state in returns.reached(choices) if best[state] > 0]
    return {returns.states[state]: returns.actions[choices[state]] for state in reached}
