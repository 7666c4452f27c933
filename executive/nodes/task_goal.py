"""The planner node: the paper's Algorithm 1, over the things on the table."""

from typing import Any

import numpy as np
from py_trees.ports import PortInformation

from controllers.cues import ASPECTS
from controllers.errors import SearchtrackError, choose, spelling
from controllers.features import Feature
from controllers.grasps import untried_grasp
from controllers.guide import Guide
from controllers.robot import HEAD
from controllers.state import State
from executive.nodes.grasp_watch import GraspWatch
from executive.nodes.leaves import Track
from executive.nodes.routine import Failed, Looking, Script, Step
from executive.nodes.schema import Schema
from executive.nodes.survey import Survey, on
from executive.runtime import Decision
from models.grasping import Plan, Situation
from models.information import IDENTITY
from models.instances import Instance
from models.library import current_library
from models.planning import GOALS, HANDLING, Deliberation, Planner
from models.strategies import EPSILON, GOAL, STRATEGIES, Strategy

ATTEMPTS = 6  # grasps in one run
FROM_THE_VIEW = 0.2  # the chance given to a grasp found in the view, and kept if it fails

OBJECT = PortInformation(list[str], False, "a learned object, or several; by default, any thing")
PLANNING = {
    "strategy": PortInformation(
        str | Strategy, False, "default, paper, random or exhaustive", "default"
    ),
    "epsilon": PortInformation(float, False, "the entropy at which `paper` acts, in nats", EPSILON),
}


class TaskGoal(Looking):
    """Finds a thing, looks at it until its goal is likely to succeed, and then runs the goal.

    Its children are one subtree for each kind of affordance. Each round it picks one, hands it the
    posterior to search by, ticks it to its end, and folds in the result. It fails if the object is
    not there, or no grasp holds.
    """

    INPUT_PORTS = {
        "goal": PortInformation(str, False, "grasp, touch, identity, or a feature", "grasp"),
        "object": OBJECT,
        **PLANNING,
    }
    OUTPUT_PORTS = {
        "identity": PortInformation(str, False, 'which object it is, or "unknown"'),
        "feature": PortInformation(Feature, False, "where it is: its outline, or the goal feature"),
    }
    GOAL = ""  # for a subclass whose goal is fixed

    def __init__(self, name: str = "", **ports: Any) -> None:
        super().__init__(name or title(self, ports), ports)
        if "goal" in self.keys:
            raise SearchtrackError("the goal decides a planner's children, so it cannot be a key")
        self.goal = self.GOAL or spelling(self.get_input("goal"), GOALS, "goal")
        self.library = current_library()
        self.names: list[str] | None = None  # a parent's choice, in place of the port
        self.library.object_names(self.literals.get("object", []))
        _strategy(self.literals.get("strategy", "default"))
        self._looks = {
            kind: self.adopt(Schema("search_track", f"Look at {kind}", signal=kind))
            for kind in ASPECTS
        }
        if self.goal in HANDLING:
            self._handle = self.adopt(Schema("pick_up" if self.goal == "grasp" else "reach_grasp"))
            self._let_go = self.adopt(Track("release", "Let go"))

    def script(self) -> Script[str]:
        runtime = self.runtime
        asked = self.get_input("object") if "object" in self.INPUT_PORTS else None
        names = self.library.object_names(self.names or asked or [])
        strategy = _strategy(self.get_input("strategy"))
        planner = Planner(self.goal, names, strategy, self.get_input("epsilon"), runtime.rng)
        self.survey = Survey(runtime, self.library.catalogue(), names, self.view)
        self._failures: list[Plan] = []
        self.thing: Instance | None = None
        if self.goal in HANDLING and (held := (yield from self._carry_on(names))):
            return held
        while thing := (yield from self.survey.next_thing()):
            if strategy.free and (unseen := [kind for kind in ASPECTS if not thing.tries[kind]]):
                thing.measure(unseen, thing.blob)
            if strategy.free and self.survey.defers(thing):
                continue
            if (yield from self._pursue(thing, planner)):
                return self._report(thing)
        raise Failed(self.survey.verdict())

    def _pursue(self, thing: Instance, planner: Planner) -> Script[bool]:
        """Lines 3 to 20, for one thing. False if it proves wrong, or may have moved."""
        senses = self.runtime.senses
        while True:
            obstacles = np.concatenate(
                [self.runtime.table.points(but=thing), senses.points_around(thing.blob)]
            )
            situation = Situation(senses.body.gripper, thing.blob.points, obstacles, self._failures)
            gaze = senses.body.head.gaze_on(
                senses.body.table_height, *senses.reading.positions[HEAD]
            )
            found = planner.deliberate(thing, situation, gaze)
            self._tell(found, thing)
            action = found.choice.action
            if found.wrong_thing:
                self.survey.reject(thing)
                return False
            if action is None:
                raise Failed(found.choice.why)
            if action == GOAL and self.goal in HANDLING:
                return (yield from self._grasp(thing, found, situation))
            if action == GOAL and self.goal == IDENTITY:
                return True
            kind = self.goal if action == GOAL else action
            self.runtime.tally["looks"] += action != GOAL
            if not (yield from self._look(thing, kind)):
                return False
            if action == GOAL:
                if thing.evidence[kind] is None:
                    self.survey.reject(thing)
                return thing.evidence[kind] is not None

    def _look(self, thing: Instance, kind: str) -> Script[bool]:
        """False if the thing is no longer as it was."""
        expected = thing.belief.posterior(kind, self.runtime.rng, 16)[:, :2]
        near = expected[thing.blob.feature.covers(expected, 0.01)]
        # The fovea frames the whole thing, so one glance covers every sample that lies on it.
        gaze = near.mean(axis=0, keepdims=True) if len(near) else None
        missed = yield Step(self._looks[kind], on(thing, gaze), patience=5.0)
        sighting = None if missed else self.runtime.senses.attended
        view = sighting.blob.whole if sighting and sighting.blob else None
        if (view and not thing.is_about(view)) or (kind == "shape" and not view):
            self.runtime.table.forget(thing)
            return False
        thing.measure([kind], view)
        return True

    def _grasp(self, thing: Instance, found: Deliberation, situation: Situation) -> Script[bool]:
        senses, table, plan = self.runtime.senses, self.runtime.table, found.plan
        hope = FROM_THE_VIEW ** (1 + sum(failure.hold is None for failure in self._failures))
        if plan is None or (found.success < hope and not found.as_drawn):
            tried = [failure.grasp.feature for failure in self._failures]
            grasp = untried_grasp(thing.blob.points, situation.obstacles, tried, senses.body)
            plan = Plan(grasp, 0.0) if grasp else plan
        if plan is None:
            raise Failed(f"the gripper has no room to grasp the {_called(thing)}")
        guide = on(thing, parent=plan.grasp, obstacles=table.points(but=thing))
        guide.goals["grasp"] = np.zeros((1, 4))
        failure = yield Step(self._handle, guide, GraspWatch(self.runtime, thing, plan))
        if failure is None:
            table.take(thing, senses)
            table.forget(thing)
            return True
        self._failures.append(plan)
        self.runtime.note(self.name, State.TRANSIENT, f"the grasp failed: {failure}")
        self.survey.start_over()
        if senses.gripping:
            yield Step(self._let_go)
        yield Step(self._withdraw)
        if len(self._failures) >= ATTEMPTS:
            raise Failed(f"no grasp of the {_called(thing)} held in {ATTEMPTS} attempts")
        return False

    def _carry_on(self, names: list[str]) -> Script[str | None]:
        """A run may start with something in the hand, as when an earlier one was pre-empted."""
        senses = self.runtime.senses
        if not senses.gripping:
            return None
        held = self.runtime.table.held(senses)
        if not names or (held and held.name in names):
            guide = Guide(lambda blob: False, goals={"gaze": np.empty((0, 2))})
            if (yield Step(self._handle, guide)) is None:
                return self._report(held) if held else "it is already in the hand"
        elif senses.carried:
            raise Failed("the hand already holds something else")
        yield Step(self._let_go)
        return None

    def _report(self, thing: Instance) -> str:
        self.thing = thing
        if self.goal == IDENTITY and self.names is None:
            self.runtime.recognised = thing.name
        self.set_output("identity", thing.name)
        self.set_output("feature", thing.evidence.get(self.goal) or thing.blob.feature)
        x, y, _ = thing.blob.centre
        return f"{_called(thing)} at ({x:.2f}, {y:.2f})"

    def _tell(self, found: Deliberation, thing: Instance) -> None:
        action, height = found.choice.action, thing.blob.feature.z
        likeliest = list(thing.belief.identity().items())[:4]
        decision = Decision(
            round(self.runtime.senses.time, 3),
            self.name,
            self.goal if action == GOAL else action or "nothing",
            found.choice.why,
            {kind: round(nats, 3) for kind, nats in found.information.items()},
            round(found.entropy, 3),
            round(found.success, 3),
            {name: round(chance, 4) for name, chance in likeliest if chance >= 1e-4},
            [(x, y, round(height, 4), turn) for x, y, turn in found.goal_samples.round(4).tolist()],
            thing.outline,
        )
        self.runtime.decisions.append(decision)


def title(node: object, ports: dict[str, Any]) -> str:
    """A default name, such as "Pick mug"."""
    given = (ports.get(port) for port in ("goal", "object", "cue"))
    words = (", ".join(map(str, w)) if isinstance(w, list | tuple) else str(w) for w in given if w)
    return " ".join((type(node).__name__, *words))


def _strategy(given: str | Strategy) -> Strategy:
    return choose(given, STRATEGIES, "strategy") if isinstance(given, str) else given


def _called(thing: Instance) -> str:
    return thing.name if thing.name in thing.belief.catalogue.objects else "unknown thing"
