import numpy as np
import pytest
import trimesh

from executive.episode import Setup, play


@pytest.fixture
def grab(world):
    """Runs the model-free tree on a scene."""
    return lambda scene, seed=0: play(Setup("grab", scene, time_limit=30), seed, world)


@pytest.fixture
def view(world):
    """Gives a close frame of a point, by default the table's middle."""

    def frame(point=(0.5, 0, 0), field=0.3):
        joints = world.robot.body.home.copy()
        joints[-3:-1] = world.robot.body.head.angles_to(np.array(point))
        world.robot.present(joints)
        return world.robot.frame(field)

    return frame


@pytest.fixture
def bowl():
    """16 cm across and 7 cm high, with flared sides 5 mm thick: too wide to grasp across."""
    profile = [(0, 0), (0.06, 0), (0.08, 0.07), (0.075, 0.07), (0.056, 0.006), (0, 0.006)]
    return trimesh.creation.revolve(profile, sections=24)
