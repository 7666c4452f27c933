import math

import numpy as np
import pytest
from py_trees.common import Status
from py_trees.composites import Sequence

from controllers.geometry import bearing, wrap
from controllers.robot import ARM, HEAD
from executive import Feature, GoHome, LookAt, MoveHand, Release, Schema, SearchtrackError, Wait

BLOCK = 'objects.block = { source = "block" }\ngoal = { lifted = "block" }'


@pytest.mark.parametrize("robot", ["panda", "xarm6"])
def test_the_hand_goes_to_a_point_and_a_yaw_and_the_head_stays(drive, world, robot):
    root = MoveHand(to="0.45; -0.2; 0.15; 30")
    drive(root, f'robot = "{robot}"')
    pose = world.robot.hand()[0]
    assert root.status is Status.SUCCESS
    assert pose[:3, 3] == pytest.approx([0.45, -0.2, 0.15], abs=0.003)
    assert pose[2, 2] < -0.999
    assert wrap(bearing(pose[:3, 0]) - math.radians(30), math.pi) == pytest.approx(0, abs=0.03)
    assert np.array_equal(world.robot.positions[HEAD], world.robot.body.home[HEAD])


def test_a_point_out_of_reach_fails_with_the_distance(drive, world):
    root = MoveHand(to=(1.5, 0, 0.2))
    drive(root)
    assert root.status is Status.FAILURE and world.robot.time < 6
    assert root.feedback_message.endswith("mm short of the reference")


@pytest.mark.parametrize(
    ("point", "place"),
    [
        ((0.5, 0.3), (0.5, 0.3, 0)),
        ((0.4, -0.2, 0.3), (0.4, -0.2, 0.3)),
        (Feature(0.6, 0.1, 0.05, 0, 0.04), (0.6, 0.1, 0.05)),
    ],
)
def test_the_head_turns_to_a_point_and_the_arm_stays(drive, world, point, place):
    root = LookAt(point=point)
    drive(root)
    body, positions = world.robot.body, world.robot.positions
    camera = body.head.camera_to_world(*positions[HEAD])
    ray = place - camera[:3, 3]
    assert root.status is Status.SUCCESS
    assert ray @ camera[:3, 2] / np.linalg.norm(ray) > math.cos(math.radians(1.6))
    assert positions[ARM] == pytest.approx(body.home[ARM], abs=1e-3)


def test_going_home_keeps_the_grip_and_release_ends_it(drive, world):
    root = Sequence("home", True, [Schema("pick_up"), GoHome()])
    drive(root, BLOCK)
    robot = world.robot
    assert root.status is Status.SUCCESS and world.referee.faults() == []
    assert robot.hand()[0][:3, 3] == pytest.approx(robot.body.home_hand[:3, 3], abs=0.02)
    drive(Sequence("drop", True, [Schema("pick_up"), Release()]), BLOCK)
    world.hold(0.5)
    assert world.robot.read().opening == pytest.approx(robot.body.gripper.opening, abs=0.002)
    assert world.things["block"].height < 0.01


def test_wait_counts_robot_time_from_each_start(drive):
    root = Sequence("twice", True, [Wait(0.5), Wait("0.3"), Wait(0)])
    assert drive(root).runtime.senses.time == pytest.approx(0.8)
    assert root.status is Status.SUCCESS


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: MoveHand(), "needs its to port"),
        (lambda: MoveHand(to=(0.5, 0)), "more items"),
        (lambda: MoveHand(to=(0.5, 0, math.nan)), "finite"),
        (lambda: LookAt(point="left"), "valid number"),
        (lambda: Release(width=0.02), "no Release port"),
        (lambda: Wait(-1), "negative"),
    ],
)
def test_bad_ports_are_refused_when_the_node_is_built(build, cause):
    with pytest.raises(SearchtrackError, match=cause):
        build()
