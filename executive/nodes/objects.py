"""Task-level nodes about objects: each is the planner with its goal fixed."""

from collections.abc import Sequence
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.ports import PortInformation

from executive.nodes.routine import Failed, Routine, Script, Step
from executive.nodes.task_goal import OBJECT, PLANNING, TaskGoal
from models.information import IDENTITY
from models.instances import Instance
from models.planning import Planner

RETRIES = 2
POOR_VIEWS = 6  # some of which share a frame


class Pick(TaskGoal):
    """Finds an object, grasps it and lifts it; SUCCESS once the fingers feel it hang steady.

    It takes the object that was asked for, or fails saying that it is not there. If the hand
    already holds that object, it carries on from there.
    """

    INPUT_PORTS = {"object": OBJECT, **PLANNING}
    OUTPUT_PORTS = TaskGoal.OUTPUT_PORTS
    GOAL = "grasp"


class Find(TaskGoal):
    """Searches the table for an object, and leaves the head on it; FAILURE if it is not there."""

    INPUT_PORTS = {"object": OBJECT, **PLANNING}
    OUTPUT_PORTS = TaskGoal.OUTPUT_PORTS
    GOAL = IDENTITY


class Recognise(Find):
    """Says which object the first thing in sight is, or "unknown".

    It fails on an empty table, or if the view stays too hidden, noisy or badly lit to tell.
    """

    INPUT_PORTS = PLANNING
    OUTPUT_PORTS = TaskGoal.OUTPUT_PORTS

    def script(self) -> Script[str]:
        self._poor_views = 0
        return super().script()

    def _pursue(self, thing: Instance, planner: Planner) -> Script[bool]:
        if not ((done := (yield from super()._pursue(thing, planner))) and thing.obscure):
            return done
        self._poor_views += 1
        if self._poor_views == POOR_VIEWS:
            raise Failed("cannot tell which object it is, because the view is too poor")
        self.runtime.table.forget(thing)
        return False


class WhileFound(Routine):
    """Runs its children in order, again and again, for as long as an object is on the table.

    It succeeds once none is left. If a child fails, it starts the round again, and fails after two
    such retries. It also fails if it cannot see the table, or if a thing may or may not be one.
    """

    INPUT_PORTS = {
        "object": PortInformation(list[str], description="a learned object, or several"),
    }
    OUTPUT_PORTS = {"identity": PortInformation(str, False, "which object was found")}

    def __init__(self, name: str = "", children: Sequence[Behaviour] = (), **ports: Any) -> None:
        super().__init__(name or "While found", ports)
        self._find: Find = self.adopt(Find("Find one", object=self.literals.get("object")))
        self.add_children(list(children))

    def script(self) -> Script[str]:
        self._find.names, done, setbacks = self.get_input("object"), 0, 0
        unfinished: dict[str, str] = {}
        while not (absence := (yield Step(self._find))):
            assert self._find.thing
            name = self._find.thing.name
            self.set_output("identity", name)
            if failure := (yield from self._round()):
                unfinished[name], setbacks = f"{name}: {failure}", setbacks + 1
                if setbacks > RETRIES or self.runtime.senses.gripping:
                    raise Failed(unfinished[name])
            else:
                unfinished.pop(name, None)
                done, setbacks = done + 1, 0
        if unfinished or not self._find.survey.conclusive:
            raise Failed(next(iter(unfinished.values()), absence))
        return f"none is left, after {done}"

    def _round(self) -> Script[str | None]:
        for child in self.children[1:]:
            if failure := (yield Step(child)):
                return failure
        return None
