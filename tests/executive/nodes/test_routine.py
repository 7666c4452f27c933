import pytest
from py_trees.common import Status
from py_trees.composites import Sequence

from controllers.guide import Guide
from executive import LookAt, MoveHand, Track, Wait
from executive.nodes.routine import Failed, Looking, Routine, Step


class Steps(Routine):
    """Takes its steps in order, and keeps what it is told of each."""

    INPUT_PORTS, OUTPUT_PORTS = {}, {}

    def __init__(self, *steps, strict=False):
        super().__init__("steps", {})
        self.add_children([step.child for step in steps])
        self.steps, self.strict = steps, strict

    def script(self):
        self.told = []
        for step in self.steps:
            self.told.append((yield step))
            if self.strict and self.told[-1]:
                raise Failed(f"because {self.told[-1]}")
        return "all done"


def test_a_script_is_told_why_each_step_ended(drive):
    root = Steps(
        Step(Wait(0.1)),
        Step(Sequence("nested", True, [Track("grip force")])),
        Step(Wait(9, "slow"), patience=0.2),
        Step(MoveHand(to=(0.5, 0.3, 0.2)), watch=lambda: "that will do"),
    )
    executive = drive(root)
    feels = "the fingers feel nothing between them"
    assert root.told == [None, feels, '"slow" took more than 0.2 s', "that will do"]
    assert (root.status, root.feedback_message) == (Status.SUCCESS, "all done")
    assert executive.runtime.account[-1].message == "all done"
    assert not any(node.status is Status.RUNNING for node in root.iterate())


def test_a_script_that_gives_up_runs_no_later_step(drive):
    root = Steps(Step(Wait(9, "slow"), patience=0.1), Step(LookAt(point=(0.5, 0))), strict=True)
    drive(root)
    assert root.status is Status.FAILURE and root.children[1].status is Status.INVALID
    assert root.feedback_message == 'because "slow" took more than 0.1 s'


def test_a_routine_that_was_pre_empted_starts_afresh(drive):
    root = Steps(Step(Wait(0.1)), Step(Wait(9)))
    executive = drive(root, seconds=0.5)
    assert root.told == [None]
    root.stop(Status.INVALID)
    executive.tick()
    assert root.told == []
    assert [child.status for child in root.children] == [Status.RUNNING, Status.INVALID]


class Glance(Looking):
    INPUT_PORTS, OUTPUT_PORTS = {}, {}

    def script(self):
        self.sighting = yield from self.view(Guide())
        return ""


def test_looking_withdraws_an_arm_that_hides_the_thing(drive, world):
    glance = Glance("glance", {})
    root = Sequence("hide", True, [MoveHand(to=(0.53, 0, 0.045)), glance])
    drive(root, 'objects.radio = { source = "radio", pose = { x = 0.45, y = 0, yaw = 90 } }')
    assert glance.sighting.blob.feature.scale == pytest.approx(0.2, abs=0.01)
    home = world.robot.body.home_hand[:3, 3]
    assert world.robot.hand()[0][:3, 3] == pytest.approx(home, abs=0.03)
