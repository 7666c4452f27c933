import re

import numpy as np
import pytest

from controllers.errors import SearchtrackError
from controllers.robot import ARM, GRIPPER
from sim.sources import bundled

RADIO = '[objects.radio]\nsource = "radio"\n[goal]\nlifted = "radio"'
PANDA = bundled("robot")["panda"].read_text()
TURNED = PANDA.replace("home = [0,", "yaw = 70\nhome = [-70,")


@pytest.fixture(params=["panda", "xarm6", "turned.toml"])
def robot(request, tmp_path):
    (tmp_path / "turned.toml").write_text(TURNED)
    return f'robot = "{request.param}"\n'


def test_the_radio_is_lifted(world, scene, grab, robot):
    for seed in range(4):
        result = grab(scene(robot + RADIO), seed)
        assert (result.status, result.faults, world.referee.violations) == ("SUCCESS", [], [])
        assert world.robot.read().opening == pytest.approx(0.062, abs=0.003)  # the radio's width
        assert world.robot.read().contact == pytest.approx((0, 0, -0.255 * 9.81), abs=0.3)


def test_the_jacobian_matches_finite_differences(world, scene, robot):
    robot = world.reset(scene(robot)).robot
    joints = robot.body.home.copy()
    joints[ARM] += np.random.default_rng(0).uniform(-0.4, 0.4, len(joints) - 3)
    robot.present(joints)
    pose, jacobian = robot.hand()
    for column, step in enumerate(1e-3 * np.eye(len(joints))[ARM]):
        robot.present(joints + step)
        change = (robot.hand()[0] - pose) / 1e-3
        spin = change[:3, :3] @ pose[:3, :3].T
        expected = [*change[:3, 3], spin[2, 1], spin[0, 2], spin[1, 0]]
        assert jacobian[:, column] == pytest.approx(expected, abs=2e-3)


def test_the_opening_is_the_gap_between_the_pads(world, scene, robot):
    robot = world.reset(scene(robot)).robot
    velocities = np.zeros(len(robot.body.joints))
    velocities[GRIPPER] = -0.1
    for _ in range(4):
        for _ in range(5):
            robot.move(velocities)
        world.hold(0.1)
        gap = world.bullet.getClosestPoints(robot.id, robot.id, 1, *robot.pads)[0][8]
        assert robot.read().opening == pytest.approx(gap, abs=0.004)
        assert robot.read().opening == pytest.approx(robot.positions[GRIPPER], abs=0.001)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_command_that_is_not_finite_halts_every_joint(world, scene, bad):
    robot = world.reset(scene()).robot
    robot.move(np.array([0.5, bad, *[-0.1] * 8]))
    assert robot.positions == pytest.approx(robot.body.home, abs=1e-4)
    assert world.referee.violations == [
        "panda_joint2 was sent a command that is not a finite number at 0.00 s"
    ]


def test_commands_past_the_limits_are_cut_back_and_reported(world, scene):
    robot = world.reset(scene()).robot
    first = np.eye(10)[0]
    robot.move(100 * first)
    assert 0.8 < robot.positions[0] / (robot.body.speed[0] * robot.body.period) < 1.01
    assert world.referee.violations == ["panda_joint1 was told to pass its speed limit at 0.00 s"]
    for _ in range(60):
        robot.move(2 * first)
    assert robot.positions[0] == pytest.approx(robot.body.upper[0], abs=1e-3)
    assert world.referee.violations[1].startswith("panda_joint1 was told to pass its position")


def test_a_joint_that_is_forced_past_its_limits_is_reported(world, scene):
    robot = world.reset(scene()).robot
    world.bullet.resetJointState(robot.id, 0, 3.2)
    world.hold(0.04)
    assert world.referee.violations == [
        "panda_joint1 passed its position limit at 0.03 s",
        "panda_joint1 passed its speed limit at 0.03 s",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"panda_joint7"', '"panda_joint9"', 'arm.joints: no movable joint "panda_joint9"'),
        ('"panda_joint7"', '"panda_joint6"', "panda_joint6 is named twice"),
        ('"panda_hand"', '"hand"', 'tool.link: no link "hand"'),
        ("-135", "135", "arm.home: panda_joint4 must be from -180 to 0"),
        ("100, 45", "10, 45", "z axis must point down"),
        ("100, 45", "100", "home has 6 angles for 7 joints"),
        ("0.112]", "0.112]\nrotation = [0, 0, 90]", "along the tool's y axis"),
        ("[0, 0.04], p", "[0, 0], p", "closed and open"),
        ("heading = 180", "heading = 180\npan = [10, -10]", "head: pan is the least"),
        ("panda.urdf", "pando.urdf", "no URDF file"),
        ("pybullet_data/franka_panda/panda.urdf", "panda", "no URDF file"),
    ],
)
def test_a_wrong_robot_file_is_refused(world, scene, tmp_path, old, new, message):
    (tmp_path / "arm.toml").write_text(PANDA.replace(old, new))
    with pytest.raises(SearchtrackError, match=f"arm.toml: .*{re.escape(message)}"):
        world.reset(scene('robot = "arm.toml"'))
