import numpy as np

from controllers.controller import Controller
from controllers.nullspace import compose
from controllers.senses import Senses
from controllers.signals import SIGNALS
from controllers.state import State
from models.reward import Reward

BLOCK = '[objects.block]\nsource = "block"\npose = { x = 0.5, y = 0.0, yaw = 0 }'


def pursue(senses, reward, signal, reference=None):
    """Runs one controller to its end. True if it went from 0 to 1."""
    controller = Controller(senses, SIGNALS[signal], reference=reference)
    for _ in range(round(4 / senses.body.period)):
        senses.refresh()
        state = controller.update()
        reward.collect([controller])
        tasks = [controller.task] if controller.task else []
        senses.robot.move(compose(tasks, senses.reading.positions, senses.body))
        if state is not State.TRANSIENT:
            break
    return controller.just_converged


def test_looking_away_and_back_pays_once(world, scene):
    senses, reward = Senses(world.reset(scene(BLOCK)).robot), Reward()
    for side in (0.1, -0.1, 0.1):
        assert pursue(senses, reward, "gaze", np.array([0.5, side]))
        assert pursue(senses, reward, "shape")
        assert reward.paid == {SIGNALS["shape"]}


def test_the_robots_own_goals_and_absent_stimuli_pay_nothing(world, scene):
    senses, reward = Senses(world.reset(scene()).robot), Reward()
    assert pursue(senses, reward, "gaze", np.array([0.5, 0.1]))
    assert pursue(senses, reward, "opening", np.array([0.0]))
    assert not pursue(senses, reward, "grip force")  # the fingers meet only each other
    assert not pursue(senses, reward, "shape")
    assert not reward.paid
