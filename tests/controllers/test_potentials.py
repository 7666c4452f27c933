import numpy as np
import pytest

from controllers.controller import Controller
from controllers.errors import SearchtrackError
from controllers.potentials import POTENTIALS, Clearance
from controllers.signals import SIGNALS

PAIRS = [
    (POTENTIALS["quadratic"], "hand position"),
    (POTENTIALS["joint range"], "posture"),
    (POTENTIALS["manipulability"], "posture"),
    (Clearance(margin=0.9), "hand position"),
]


@pytest.mark.parametrize("robot", ["panda", "xarm6"])
@pytest.mark.parametrize(("potential", "name"), PAIRS)
def test_a_gradient_matches_finite_differences(stage, bend, slopes, robot, potential, name):
    signal = SIGNALS[name]
    for seed in range(3):
        senses = stage(f'robot = "{robot}"')
        reference = signal.aim(senses, None)
        measured = signal.measure(bend(senses, seed), reference)
        gradient = potential.evaluate(measured.value, senses)[1] @ measured.jacobian

        def level(senses=senses, reference=reference):
            return potential.evaluate(signal.measure(senses, reference).value, senses)[0]

        assert abs(gradient).max() > 0.01
        assert gradient == pytest.approx(slopes(senses, level)[0], abs=2e-3)


@pytest.mark.parametrize("name", ["joint range", "manipulability"])
def test_a_controller_descends_a_potential_with_no_known_minimum(stage, bend, drive, name):
    senses, potential = bend(stage(), 0), POTENTIALS[name]
    before = potential.evaluate(np.zeros(7), senses)[0]
    assert drive(senses, Controller(senses, SIGNALS["posture"], potential), seconds=10)[-1] == "1"
    assert potential.evaluate(np.zeros(7), senses)[0] < before - 0.05


def test_clearance_keeps_the_hand_up_and_leaves_it_free_sideways(stage, drive):
    senses = stage()
    clear = Controller(senses, SIGNALS["hand position"], POTENTIALS["clearance"])
    dive = Controller(senses, SIGNALS["hand pose"], reference=(0.5, 0.2, 0.0))
    heights = []
    for _ in range(90):
        drive(senses, clear, dive, seconds=senses.body.period)
        heights.append(senses.hand_position[2])
    assert min(heights) > 0.03  # it answers only once the hand is a tick into the margin
    assert senses.hand_position == pytest.approx((0.5, 0.2, 0.05), abs=0.005)


def test_a_potential_refuses_a_signal_of_another_kind(stage):
    with pytest.raises(SearchtrackError, match="JointRange potential needs a signal of joints"):
        Controller(stage(), SIGNALS["opening"], POTENTIALS["joint range"])
