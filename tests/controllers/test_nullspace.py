import numpy as np
import pytest

from controllers.controller import Controller
from controllers.nullspace import Task, compose
from controllers.potentials import POTENTIALS
from controllers.robot import ARM
from controllers.signals import SIGNALS

STRETCHED = np.radians([0, 0, 0, -26.76, 0, 180, 45])  # shoulder and elbow both singular


def task(body, jacobian, rate):
    return Task(jacobian, np.asarray(rate), body.effector("arm"), jacobian)


def stack(senses, rng, size):
    """Wishes for the hand's position, its orientation and the posture."""
    jacobian = senses.hand[1]
    rows = jacobian[:3], jacobian[3:], np.eye(10)[ARM]
    return [task(senses.body, part, size * rng.normal(size=len(part))) for part in rows]


def posed(senses, arm):
    senses.robot.present(np.r_[arm, senses.body.home[-3:]])
    senses.refresh()
    return senses.reading.positions


def test_it_equals_prioritised_pseudo_inverses(stage, bend):
    senses = bend(stage(), 1)
    tasks = stack(senses, np.random.default_rng(0), 0.05)
    expected, free = np.zeros(10), np.eye(10)
    for each in tasks:
        inverse = np.linalg.pinv(each.jacobian @ free, rcond=1e-9)
        expected += inverse @ (each.rate - each.jacobian @ expected)
        free -= inverse @ each.jacobian @ free
    assert compose(tasks, senses.reading.positions, senses.body) == pytest.approx(expected)


@pytest.mark.parametrize("where", ["anywhere", "singular", "at limits"])
@pytest.mark.parametrize("size", [0.05, 5.0])
def test_subordinates_leave_superiors_undisturbed_and_within_limits(stage, where, size):
    senses, rng = stage(), np.random.default_rng(0)
    body = senses.body
    lower, upper = body.lower[ARM], body.upper[ARM]
    for _ in range(200):
        arm = rng.uniform(lower, upper)
        if where == "singular":
            arm = STRETCHED + rng.normal(size=7) * 10 ** rng.uniform(-9, -1)
        if where == "at limits":
            arm = np.choose(rng.choice(3, 7, p=(0.7, 0.15, 0.15)), [arm, lower, upper])
        positions = posed(senses, arm)
        tasks = stack(senses, rng, size)
        commands = [compose(tasks[:depth], positions, body) for depth in (1, 2, 3)]
        for depth, command in enumerate(commands):
            assert (abs(command) <= body.speed + 1e-9).all()
            after = positions + command * body.period
            assert (body.lower - 1e-9 <= after).all() and (after <= body.upper + 1e-9).all()
            assert not command[-3:].any()
            for superior, alone in zip(tasks[:depth], commands, strict=False):
                assert superior.jacobian @ command == pytest.approx(
                    superior.jacobian @ alone, abs=1e-6
                )


def test_the_hand_stays_put_while_the_arm_reconfigures(stage, bend, drive):
    senses = bend(stage(), 2)
    start, posture = senses.hand_position.copy(), senses.reading.positions[ARM]
    hold = Controller(senses, SIGNALS["hand position"])
    point = Controller(senses, SIGNALS["hand pose"], reference=(0.6, -0.3, 0.1, 60))
    relax = Controller(senses, SIGNALS["posture"], POTENTIALS["joint range"])
    for _ in range(60):
        drive(senses, hold, point, relax, seconds=senses.body.period)
        assert senses.hand_position == pytest.approx(start, abs=0.005)
    assert senses.hand[0][2, 2] < -0.999
    assert abs(senses.reading.positions[ARM] - posture).max() > 0.3


@pytest.mark.parametrize("robot", ["panda", "xarm6"])
def test_reaching_too_far_ends_calmly(world, stage, drive, robot):
    senses = stage(f'robot = "{robot}"')
    far = Controller(senses, SIGNALS["hand position"], reference=(1.5, 0, 0.4))
    assert drive(senses, far, seconds=8)[-1] == "-"
    drive(senses, far, seconds=1, until=())
    assert abs(senses.velocities).max() < 0.3
    assert world.referee.violations == []
