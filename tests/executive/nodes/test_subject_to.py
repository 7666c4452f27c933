import numpy as np
import pytest
from py_trees.common import Status

from controllers.potentials import JointRange
from executive import LookAt, MoveHand, Search, SubjectTo, Track
from sim.scene import Pose

RED = 'objects.red = { source = "red_block", pose = { x = 0.5, y = 0.3 } }\n'
POINT = (0.5, -0.2, 0.25)


def find_red():
    return SubjectTo("find", [Track("red"), Search("gaze")])


def test_the_superior_wins_a_conflict_and_the_subordinate_says_so(drive, world):
    root = SubjectTo("both", [MoveHand(to=POINT), MoveHand(to=(0.5, 0.2, 0.25))])
    drive(root)
    assert world.robot.hand()[0][:3, 3] == pytest.approx(POINT, abs=0.003)
    assert root.status is Status.FAILURE
    word, millimetres, *_ = root.tip().feedback_message.split()
    assert word == "stalled" and float(millimetres) == pytest.approx(400, abs=5)


def test_a_subordinate_uses_the_freedom_that_is_left(drive, world):
    levels = []
    for extra in ([], [Track("posture", potential="joint range")]):
        root = SubjectTo("reach", [Track("hand position", reference=POINT), *extra])
        senses = drive(root).runtime.senses
        assert root.status is Status.SUCCESS
        assert senses.hand_position == pytest.approx(POINT, abs=0.005)
        levels.append(JointRange().evaluate(np.zeros(7), senses)[0])
    assert levels[1] < 0.9 * levels[0]


def test_a_search_serves_a_track_until_it_has_its_stimulus(drive):
    root = find_red()
    senses = drive(root, RED).runtime.senses
    assert root.status is Status.SUCCESS
    assert senses.attended.blob.centre[:2] == pytest.approx((0.5, 0.3), abs=0.02)


def test_it_fails_once_the_search_is_spent(drive, world):
    root = find_red()
    drive(root)
    assert root.status is Status.FAILURE and world.robot.time < 25


def test_a_second_run_looks_where_the_first_found_nothing(drive, world):
    root = find_red()
    executive = drive(root, 'objects.red = { source = "red_block", pose = { x = 0.1, y = 0.6 } }')
    first = root.children[1].searcher
    assert root.status is Status.SUCCESS and first.visits
    world.move("red", Pose(x=0.5, y=-0.3))
    world.hold(1)
    while executive.tick() is Status.RUNNING:
        assert root.children[1].searcher is not first
    assert root.status is Status.SUCCESS


def test_a_child_without_its_stimulus_does_not_stop_the_others(drive, world):
    root = SubjectTo("both", [Track("grip force"), MoveHand(to=POINT), LookAt(point=POINT)])
    drive(root)
    assert [child.status.name for child in root.children] == ["FAILURE", "SUCCESS", "SUCCESS"]
    assert root.status is Status.FAILURE
