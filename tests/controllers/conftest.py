import numpy as np
import pytest

from controllers.nullspace import compose
from controllers.senses import Senses
from controllers.state import State


@pytest.fixture
def stage(world, scene):
    """Sets a scene up, with the head on the table's middle, and gives the robot's senses."""

    def senses(text="", seed=0):
        robot = world.reset(scene(text), seed).robot
        joints = robot.body.home.copy()
        joints[-3:-1] = robot.body.head.angles_to(np.array([0.52, 0, 0]))
        robot.present(joints)
        return Senses(robot)

    return senses


@pytest.fixture
def drive():
    """Runs controllers in priority order, and gives the first one's state at each tick."""

    def states(senses, *controllers, seconds=5.0, until=(State.CONVERGED, State.NO_REFERENCE)):
        seen = ""
        for _ in range(round(seconds / senses.body.period)):
            senses.refresh()
            seen += [controller.update() for controller in controllers][0]
            tasks = [controller.task for controller in controllers if controller.task]
            senses.robot.move(compose(tasks, senses.reading.positions, senses.body))
            if seen[-1] in until:
                break
        return seen

    return states


@pytest.fixture
def slopes():
    """Central differences of a function of the senses, with a column for each joint."""

    def differences(senses, function, step=2e-3):
        start = senses.reading.positions

        def at(joints):
            senses.robot.present(joints)
            senses.refresh()
            return np.atleast_1d(function())

        steps = step * np.eye(len(start))
        columns = [(at(start + nudge) - at(start - nudge)) / (2 * step) for nudge in steps]
        at(start)
        return np.column_stack(columns)

    return differences


@pytest.fixture
def bend():
    """Puts the arm in a seeded random posture near home."""

    def bent(senses, seed, by=0.4):
        joints = senses.reading.positions.copy()
        joints[:-3] += np.random.default_rng(seed).uniform(-by, by, len(joints) - 3)
        senses.robot.present(joints)
        senses.refresh()
        return senses

    return bent
