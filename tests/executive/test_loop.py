import numpy as np
import pytest
from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Sequence
from py_trees.decorators import Timeout

from controllers.errors import SearchtrackError
from controllers.robot import ARM, HEAD
from executive import Executive, Track, load_tree
from executive.loop import HARDEST_PUSH

RADIO = '[objects.radio]\nsource = "radio"\n[goal]\nlifted = "radio"'


def both(*children):
    return Parallel("both", ParallelPolicy.SuccessOnAll(), children)


def sweep():
    return both(Track("hand pose", reference=[0.4, 0.4, 0.3]), Track("gaze", reference=[0.9, 0.8]))


def trace(executive, seconds=10):
    """Each tick's joint velocities, until the root ends."""
    robot, rows = executive.robot, []
    for _ in range(round(seconds / robot.body.period)):
        before = robot.read().positions
        status = executive.tick()
        rows.append((robot.read().positions - before) / robot.body.period)
        if status is not Status.RUNNING:
            break
    return abs(np.array(rows))


def test_a_timeout_over_a_parallel_stops_both_in_that_tick_and_keeps_the_grasp(world, scene):
    world.reset(scene(RADIO), 1)
    root = Sequence("all", True, [load_tree("grab"), Timeout("brief", sweep(), 0.3)])
    speeds = trace(Executive(root, world.robot))
    assert root.status is Status.FAILURE
    assert speeds[-2, ARM].max() > 0.3 and speeds[-2, HEAD].max() > 0.3
    assert not speeds[-1, HEAD].any()
    assert speeds[-1, ARM].max() < 0.2 * speeds[-2, ARM].max()  # the motors take a moment
    stopped = world.robot.read().positions
    world.hold(1)
    assert world.robot.read().positions == pytest.approx(stopped, abs=1e-3)
    assert world.referee.faults() == []


class Breaks(Behaviour):
    def __init__(self, error):
        super().__init__("breaks")
        self.error, self.ticks = error, 0

    def update(self):
        self.ticks += 1
        if self.ticks > 8:
            raise self.error
        return Status.RUNNING


@pytest.mark.parametrize(
    ("error", "seen"),
    [(ValueError("no"), SearchtrackError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_the_robot_stops_when_a_node_raises(world, scene, error, seen):
    executive = Executive(both(sweep(), Breaks(error)), world.reset(scene()).robot)
    with pytest.raises(seen):
        trace(executive)
    stopped = world.robot.read().positions
    assert abs(stopped - world.robot.body.home).max() > 0.1
    for _ in range(240):  # with no new command
        world.bullet.stepSimulation()
    world.hold(0.04)
    assert world.robot.read().positions == pytest.approx(stopped, abs=2e-3)


def test_the_arm_does_not_push_on_through_a_contact(world, scene):
    root = Track("hand pose", reference=[0.5, 0, -0.1])
    trace(Executive(root, world.reset(scene()).robot))
    world.hold(0.2)
    assert root.status is Status.FAILURE
    assert world.robot.hand()[0][2, 3] > -0.003
    assert np.linalg.norm(world.robot.read().contact) < 2 * HARDEST_PUSH


def test_a_tree_runs_the_same_a_second_time(world, scene):
    root = load_tree("grab")
    first, second = (trace(Executive(root, world.reset(scene(RADIO), 2).robot)) for _ in range(2))
    assert root.status is Status.SUCCESS
    assert np.array_equal(first, second)
