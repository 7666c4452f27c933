"""Each signal's Jacobian, against finite differences or the simulator's response."""

import numpy as np
import pytest

from controllers.controller import Controller
from controllers.robot import GRIPPER
from controllers.signals import SIGNALS
from controllers.signals.hand import HandGoal
from executive import Executive, load_tree

ROBOTS = ["panda", "xarm6"]
BLOCK = '[objects.it]\nsource = "red_block"\npose = { x = 0.55, y = 0.05 }\n'
RADIO = '[objects.it]\nsource = "radio"\npose = { x = 0.55, y = 0.05, yaw = 20 }\n'


@pytest.fixture
def mismatch(slopes):
    def largest(senses, name, given=None, reference=None):
        signal = SIGNALS[name]
        reference = reference or signal.aim(senses, given)
        jacobian = signal.measure(senses, reference).jacobian
        return abs(jacobian - slopes(senses, lambda: signal.measure(senses, reference).value)).max()

    return largest


@pytest.fixture
def holding(stage):
    """The senses of a robot that has just lifted the radio."""
    executive = Executive(load_tree("grab"), stage(RADIO).robot)
    for _ in range(300):
        if executive.tick().name != "RUNNING":
            break
    executive.runtime.senses.refresh()
    assert executive.runtime.senses.gripping
    return executive.runtime.senses


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("hand position", (0.5, 0.1, 0.2)),
        ("posture", None),
        ("opening", 0.03),
        ("gaze", (0.4, 0.3)),
    ],
)
def test_a_jacobian_is_exact_anywhere(stage, bend, mismatch, robot, name, given):
    for seed in range(3):
        assert mismatch(bend(stage(f'robot = "{robot}"'), seed), name, given) < 1e-3


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize(
    "goal", [HandGoal((0.5, 0.2, 0.1), 0.7), HandGoal((0.4, -0.1, 0.2), -0.4, opening=0.03)]
)
def test_the_hand_pose_jacobian_is_exact_while_it_points_down(stage, drive, mismatch, robot, goal):
    senses = stage(f'robot = "{robot}"')
    drive(senses, Controller(senses, SIGNALS["hand pose"], reference=(0.45, -0.2, 0.25, 20)))
    senses.refresh()
    assert mismatch(senses, "hand pose", goal) < 2e-3


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize("given", [(0.5, 0.2, 0.1), (0.5, 0.2, 0.1, 40)])
def test_a_tilted_hand_still_converges_on_its_pose(stage, bend, drive, robot, given):
    """Away from pointing down, or with its yaw left to the arm, the Jacobian is approximate."""
    for seed in range(3):
        senses = bend(stage(f'robot = "{robot}"'), seed, 0.5)
        assert drive(senses, Controller(senses, SIGNALS["hand pose"], reference=given))[-1] == "1"
        assert senses.hand_position == pytest.approx(given[:3], abs=0.003)
        assert senses.hand[0][2, 2] < -0.999


@pytest.mark.parametrize("name", ["shape", "red"])
def test_an_image_jacobian_predicts_how_the_pixels_move(stage, drive, slopes, name):
    senses = stage(f"{BLOCK}[camera]\ndepth_noise = 0\ncolour_noise = 0")
    drive(senses, Controller(senses, SIGNALS[name]))
    senses.refresh()
    jacobian = SIGNALS[name].measure(senses, None).jacobian

    def angles_right_and_down():
        frame = senses.robot.frame(0.2)
        red = frame.colour[..., 0] > 2 * frame.colour[..., 1]
        return np.argwhere(red).mean(axis=0)[::-1] / frame.focal * (1, -1)

    assert slopes(senses, angles_right_and_down, 0.02) == pytest.approx(jacobian, abs=0.04)


def test_the_spatial_feature_jacobian_is_exact(stage, drive, mismatch):
    senses = stage(RADIO)
    drive(senses, Controller(senses, SIGNALS["shape"]))
    senses.refresh()
    assert mismatch(senses, "shape feature") < 2e-3


@pytest.mark.parametrize("name", ["lift", "withdrawal"])
def test_a_path_signal_descends_to_its_goal(stage, holding, drive, name):
    """These shape a path, so their rows are the pose's, and what counts is that they arrive."""
    drive(holding, Controller(holding, SIGNALS["hand pose"], reference=(0.45, -0.2, 0.06)))
    assert drive(holding, Controller(holding, SIGNALS[name]))[-1] == "1"
    assert holding.hand_position[2] > 0.2
    assert holding.gripping


@pytest.mark.parametrize("name", ["grip force", "load"])
def test_a_force_jacobian_predicts_the_squeeze(world, holding, name):
    signal, velocities = SIGNALS[name], np.zeros(len(holding.body.joints))
    reference = signal.aim(holding, None)
    before = signal.measure(holding, reference)
    velocities[GRIPPER] = 0.003 / holding.body.period
    world.robot.move(velocities)
    world.hold(0.3)
    holding.refresh()
    change = signal.measure(holding, reference).value - before.value
    # The pads give a little too, in series with the spring.
    assert 0.75 < change[0] / (before.jacobian[0, GRIPPER] * 0.003) < 1.05


def test_closing_the_fingers_stops_at_a_firm_grip(holding, drive):
    assert drive(holding, Controller(holding, SIGNALS["opening"], reference=0))[-1] == "1"
    assert 1 < min(holding.reading.fingertips) / holding.body.gripper.force < 1.6


def test_the_sides_signal_turns_the_wrist_through_its_sweep(holding, drive):

    drive(holding, Controller(holding, SIGNALS["hand pose"], reference=(0.55, 0.0, 0.45)))
    sides, wrists = Controller(holding, SIGNALS["sides"]), []
    for _ in range(300):
        wrists.append(holding.reading.positions[-4])
        if drive(holding, sides, seconds=holding.body.period) == "1":
            break
    assert sides.state == "1" and np.degrees(np.ptp(wrists)) > 150


def test_the_support_signal_presses_down_to_its_force(holding, drive):
    x, y, _ = holding.hand_position
    until_touchdown = HandGoal((x, y, -0.004), contact=0.02, deep_enough=np.inf)
    drive(holding, Controller(holding, SIGNALS["hand pose"], reference=until_touchdown))
    assert drive(holding, Controller(holding, SIGNALS["support"], reference=12))[-1] == "1"
    assert holding.reading.contact[2] == pytest.approx(12, abs=SIGNALS["support"].tolerance)
