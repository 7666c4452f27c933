"""One round of Algorithm 1: weigh the goal against the looks, and choose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from controllers.cues import ASPECTS
from controllers.geometry import Array
from models.belief import Belief
from models.grasping import Plan, Situation, grasp_posterior, sampled_grasp
from models.information import IDENTITY, UNLIKELY, Information, Outlook
from models.instances import SURE, Instance
from models.strategies import GOAL, Choice, Default, Round, Strategy

HANDLING = ("grasp", "touch")
GOALS = (*HANDLING, IDENTITY, *ASPECTS)
LOOK_TIME, MISS_TIME = 0.15, 0.25  # s: of any look, and what finding nothing adds
TURN_TIME = 2.5  # s for each metre that the gaze must travel over the table
RULED_OUT = 1e-4
SHOWN = 48  # samples of the goal that a decision keeps


@dataclass(frozen=True, eq=False)
class Deliberation:
    choice: Choice
    information: dict[str, float]
    entropy: float
    success: float
    goal_samples: Array
    plan: Plan | None = None  # for a grasp; None if the model offers none
    as_drawn: bool = False  # the plan is a draw from the posterior, to be tried whatever its odds
    wrong_thing: bool = False  # it is not, or not surely, what was asked for


@dataclass(frozen=True)
class Planner:
    goal: str
    names: Sequence[str]  # the objects that will do; any, if there are none
    strategy: Strategy
    epsilon: float
    rng: np.random.Generator

    def deliberate(self, thing: Instance, situation: Situation, gaze: Array) -> Deliberation:
        """Whatever the strategy, it never acts on a thing that is not surely the one asked for."""
        belief = thing.belief
        sureness = belief.is_one_of(self.names) if self.names else max(belief.identity().values())
        if self.names and thing.evidence and sureness < RULED_OUT:
            choice = Choice(None, f"it is {thing.name}")
            return Deliberation(choice, {}, 0.0, 0.0, np.empty((0, 3)), wrong_thing=True)
        if self.goal == IDENTITY:
            first = self._round(thing, belief, IDENTITY, sureness, self.strategy, gaze)
        else:
            first = self._towards_goal(thing, situation, gaze)
        if first.choice.action != GOAL or sureness >= SURE:
            return first
        if not self.names and self.goal != IDENTITY:
            return first
        check = self._round(thing, belief, IDENTITY, 0.0, Default(), gaze).choice
        if check.action != GOAL:
            return replace(first, choice=Choice(check.action, "to be sure which object it is"))
        if self.names:
            choice = Choice(None, f"the chance that it is the one is only {sureness:.0%}")
            return replace(first, choice=choice, wrong_thing=True)
        return first

    def _towards_goal(self, thing: Instance, situation: Situation, gaze: Array) -> Deliberation:
        belief, catalogue = thing.belief, thing.belief.catalogue
        if self.names:
            belief = belief.given(catalogue.rows_of(self.names))
        affording = catalogue.goal(self.goal).detection
        if belief.chance(affording) < 1e-9:
            choice = Choice(GOAL, "no model tells where to find it")
            return Deliberation(choice, {}, 0.0, 0.0, np.empty((0, 3)))
        if self.goal not in HANDLING:
            return self._round(
                thing, belief, self.goal, belief.affords(self.goal), self.strategy, gaze
            )

        known = min(1.0, belief.is_one_of(self.names) / SURE)
        able = belief.given(affording > 0)
        plan = next(iter(grasp_posterior(able, situation, self.rng)), None)
        success = known * plan.success if plan else 0.0
        found = self._round(thing, belief, self.goal, success, self.strategy, gaze)
        if found.choice.action == GOAL and self.strategy.samples_goal:
            plan = sampled_grasp(able, situation, self.rng)
            success = known * plan.success if plan else 0.0
            return replace(found, plan=plan, success=success, as_drawn=True)
        return replace(found, plan=plan)

    def _round(
        self,
        thing: Instance,
        belief: Belief,
        goal: str,
        success: float,
        strategy: Strategy,
        gaze: Array,
    ) -> Deliberation:
        outlook = Outlook(belief, goal, self.rng)
        hits = {k: outlook.belief.affords(k) for k in ASPECTS if k != goal}
        looks = [kind for kind in hits if not thing.tries[kind]]
        missed = (k for k in hits if thing.tries[k] == 1 and thing.evidence[k] is None)
        retries = [kind for kind in missed if hits[kind] > UNLIKELY]
        information = dict.fromkeys((*looks, *retries), Information(0.0, 0.0))
        information |= outlook.weigh([kind for kind in information if hits[kind] > UNLIKELY])
        seconds = {k: self._seconds(outlook.belief, k, hits[k], gaze) for k in information}
        now = Round(
            looks, retries, information, seconds, outlook.entropy, success, self.epsilon, self.rng
        )
        told = {
            kind: found.if_found if strategy.samples_goal else found.overall
            for kind, found in information.items()
        }
        samples = belief.posterior("shape" if goal == IDENTITY else goal, self.rng, SHOWN)
        return Deliberation(strategy.choose(now), told, outlook.entropy, success, samples)

    def _seconds(self, belief: Belief, kind: str, hit: float, gaze: Array) -> float:
        places, yaws = belief.modes.peaks()
        places = (
            places + np.exp(1j * yaws) * belief.catalogue.columns[kind].offset[belief.modes.row]
        )
        travel = float(belief.modes.mass @ abs(places - complex(*gaze)))
        return LOOK_TIME + MISS_TIME * (1 - hit) + TURN_TIME * travel
