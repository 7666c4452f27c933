import pytest
from py_trees.common import Status

from executive import Executive


@pytest.fixture
def drive(world, scene):
    """Ticks a root to its end in a scene, or for so many seconds, and gives the executive."""

    def drive(root, text="", seconds=30.0, seed=0):
        executive = Executive(root, world.reset(scene(text), seed).robot, seed)
        while executive.tick() is Status.RUNNING and world.robot.time < seconds:
            pass
        assert world.referee.violations == []
        return executive

    return drive
