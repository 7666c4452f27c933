import numpy as np
import pytest
from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Selector, Sequence
from py_trees.timers import Timer

from controllers.robot import ARM, HEAD
from executive import Executive, SubjectTo, Track

LEFT, RIGHT = [0.45, 0.3, 0.25], [0.45, -0.3, 0.25]


class Switch(Behaviour):
    on = False

    def update(self):
        return Status.SUCCESS if self.on else Status.FAILURE


@pytest.fixture
def robot(world, scene):
    return world.reset(scene()).robot


def both(*children):
    return Parallel("both", ParallelPolicy.SuccessOnAll(), children)


def tick(executive, times=300):
    for _ in range(times):
        if executive.tick() is not Status.RUNNING:
            break
    return executive.root.status


def hand(robot):
    return robot.hand()[0][:3, 3]


def test_a_pre_empting_branch_moves_and_unclaimed_joints_hold(robot):
    alarm = Switch("alarm")
    urgent = Sequence("urgent", False, [alarm, Track("hand pose", reference=RIGHT)])
    usual = both(Track("hand pose", reference=LEFT), Track("gaze", reference=[0.9, 0.8]))
    executive = Executive(Selector("root", False, [urgent, usual]), robot)
    tick(executive, 10)
    head, y = robot.read().positions[HEAD], hand(robot)[1]
    assert y > 0.05 and (head != robot.body.home[HEAD]).all()
    alarm.on = True
    tick(executive, 3)
    assert hand(robot)[1] < y - 0.005
    assert tick(executive) is Status.SUCCESS
    assert hand(robot) == pytest.approx(RIGHT, abs=0.003)
    assert (robot.read().positions[HEAD] == head).all()


def test_pre_emption_by_a_leaf_of_the_same_controller_does_not_stop_it(robot):
    alarm = Switch("alarm")
    urgent = Sequence("urgent", False, [alarm, Track("hand pose", reference=LEFT)])
    root = Selector("root", False, [urgent, Track("hand pose", reference=LEFT)])
    executive, steps = Executive(root, robot), []
    for number in range(12):
        alarm.on, before = number >= 9, hand(robot)
        executive.tick()
        steps.append(np.linalg.norm(hand(robot) - before))
    assert steps[9:] == pytest.approx([steps[8]] * 3, rel=0.1)


def test_a_converged_child_holds_its_reference_until_the_parallel_ends(world, robot):
    near = Track("hand pose", reference=LEFT)
    executive = Executive(both(near, Timer("slow", 4)), robot)
    tick(executive, 60)
    assert (near.status, executive.root.status) == (Status.SUCCESS, Status.RUNNING)
    robot.present(robot.body.home)  # a disturbance
    assert tick(executive) is Status.SUCCESS
    assert hand(robot) == pytest.approx(LEFT, abs=0.003)
    robot.present(robot.body.home)
    assert executive.runtime.claims.settle() == []


def test_a_parallel_finishes_when_its_children_converge_on_different_ticks(robot):
    children = [Track("opening", reference=[0.07]), Track("hand pose", reference=LEFT)]
    executive, done = Executive(both(*children), robot), []
    while executive.tick() is Status.RUNNING and len(done) < 300:
        done.append([child.status is Status.SUCCESS for child in children])
    assert executive.root.status is Status.SUCCESS
    assert done.count([True, False]) > 10
    assert robot.read().opening == pytest.approx(0.07, abs=0.001)


def test_a_running_leaf_takes_the_joints_of_a_converged_one(robot):
    there_and_back = [Track("hand pose", reference=goal) for goal in (LEFT, RIGHT)]
    root = both(Sequence("tour", True, there_and_back), Timer("slow", 5))
    assert tick(Executive(root, robot)) is Status.SUCCESS
    assert hand(robot) == pytest.approx(RIGHT, abs=0.003)


def test_the_earlier_of_two_running_leaves_wins(robot):
    root = both(Track("hand pose", reference=LEFT), Track("hand pose", reference=RIGHT))
    tick(Executive(root, robot), 15)
    assert hand(robot)[1] > 0.1


def test_subject_to_keeps_a_converged_superior_in_charge(robot):
    start, posture = hand(robot), np.degrees(robot.body.home[ARM]) + (40, 0, 0, 0, 0, 0, 0)
    root = SubjectTo("ranked", [Track("hand position"), Track("posture", reference=list(posture))])
    assert tick(Executive(root, robot)) is Status.FAILURE  # the two cannot both be met
    assert hand(robot) == pytest.approx(start, abs=0.002)
    assert robot.read().positions[0] > 0.15
