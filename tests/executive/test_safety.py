"""Whatever the sensors say and the tree does, the motors get only safe commands."""

import math
from dataclasses import replace

import numpy as np
import pytest
from py_trees.behaviours import StatusQueue
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Selector, Sequence
from py_trees.decorators import FailureIsSuccess, Retry, SuccessIsRunning, Timeout

import executive as ours
from controllers.robot import ARM
from executive import Executive, SearchtrackError, load_tree
from executive.loop import HARDEST_PUSH

BLOCK = """
objects.block = { source = "block", pose = { x = 0.5, y = 0.1 } }
goal = { lifted = "block" }
"""


class Tapped:
    """Keeps a robot's commands, and spoils one of its sensors on some ticks."""

    def __init__(self, robot, sensor="", value=math.nan, ticks=()):
        self.robot, self.body, self.commands = robot, robot.body, []
        self.sensor, self.value, self.ticks = sensor, value, ticks

    def spoil(self, name, true):
        if name != self.sensor or len(self.commands) not in self.ticks:
            return true
        spoilt = np.array(true, dtype=float)
        spoilt.flat[::2] = self.value
        return spoilt if spoilt.ndim else float(spoilt)

    def fields(self, record, *names):
        return record and replace(record, **{n: self.spoil(n, getattr(record, n)) for n in names})

    def read(self):
        return self.fields(
            self.robot.read(), "time", "positions", "opening", "fingertips", "contact"
        )

    def hand(self):
        return tuple(map(self.spoil, ("pose", "jacobian"), self.robot.hand()))

    def frame(self, field):
        return self.fields(self.robot.frame(field), "colour", "depth", "camera_to_world")

    def move(self, velocities):
        self.commands.append(velocities.copy())
        self.robot.move(velocities)


def run(root, robot, most=600, seed=0):
    executive = Executive(root, robot, seed)
    for _ in range(most):
        if executive.tick() is not Status.RUNNING:
            break
    return executive


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("sensor", "value"),
    [
        *((name, math.nan) for name in ("time", "positions", "fingertips", "pose", "colour")),
        *((name, math.inf) for name in ("opening", "contact", "jacobian", "depth")),
        ("camera_to_world", math.nan),
    ],
)
def test_a_sensor_that_is_not_finite_never_reaches_a_motor(world, scene, sensor, value):
    now_and_then = [tick for tick in range(600) if tick % 13 in (1, 2)]
    robot = Tapped(world.reset(scene(BLOCK)).robot, sensor, value, now_and_then)
    root = run(load_tree("grab"), robot).root
    assert np.isfinite(robot.commands).all() and world.referee.violations == []
    assert root.status is Status.SUCCESS and world.referee.faults() == []


def test_the_robot_holds_still_while_its_encoders_are_dead(world, scene):
    robot = Tapped(world.reset(scene()).robot, "positions", ticks=range(10, 600))
    root = run(ours.MoveHand(to=(0.5, 0.3, 0.2)), robot).root
    assert np.any(robot.commands[9]) and not np.any(robot.commands[10:])
    assert root.status is Status.FAILURE


@pytest.mark.parametrize("arm", ["panda", "xarm6"])
def test_joint_limits_hold_when_a_tree_asks_for_more(world, scene, arm):
    robot = world.reset(scene(f'robot = "{arm}"')).robot
    beyond = np.degrees(robot.body.home[ARM])
    beyond[[0, -1]] = 400, -400
    wishes = [
        ours.Track("posture", reference=beyond.tolist()),
        ours.LookAt(point=(3, 0.1, 3)),
        ours.Track("opening", reference=[1.0]),
    ]
    root = run(ours.SubjectTo("too far", wishes), robot).root
    assert [wish.status for wish in wishes] == [Status.FAILURE] * 3 == [root.status] * 3
    assert robot.positions[0] == pytest.approx(robot.body.upper[0], abs=0.05)
    assert world.referee.violations == []


def test_the_hand_stops_at_an_obstacle_in_its_way(world, scene):
    wall = 'objects.w = { source = "block", scale = 4, fixed = true, pose = { x = 0.5, y = 0 } }'
    robot = world.reset(scene(wall)).robot
    legs = [ours.MoveHand(to=(0.5, y, z)) for y, z in ((-0.3, 0.3), (-0.3, 0.08), (0.3, 0.08))]
    run(Sequence("sweep", True, legs), robot)
    world.hold(0.3)
    assert [leg.status.name for leg in legs] == ["SUCCESS", "SUCCESS", "FAILURE"]
    assert robot.hand()[0][1, 3] < -0.08
    assert np.linalg.norm(robot.read().contact) < 2 * HARDEST_PUSH


RAISES = """from py_trees.behaviour import Behaviour
from py_trees.composites import Sequence
from executive import MoveHand, SubjectTo, Wait

class Mine(Behaviour):
    def update(self):
        return {}["missing"]

def create_root():
    late = Sequence("late", True, [Wait(0.4), Mine("my node")])
    return SubjectTo("both", [MoveHand(to=(0.5, 0.3, 0.2)), late])
"""


def test_a_users_node_that_raises_is_named_and_leaves_the_robot_still(world, scene, tmp_path):
    (tree := tmp_path / "mine.py").write_text(RAISES)
    robot = Tapped(world.reset(scene()).robot)
    with pytest.raises(SearchtrackError, match='mine.py:7: node "my node": KeyError'):
        run(load_tree(tree), robot)
    assert np.any(robot.commands[-2]) and not np.any(robot.commands[-1])


def random_tree(rng, depth=2):
    x, y, z = rng.uniform((0.35, -0.3, 0.15), (0.6, 0.3, 0.35)).tolist()
    leaves = [
        lambda: ours.MoveHand(to=(x, y, z)),
        lambda: ours.LookAt(point=(x, y)),
        lambda: ours.Track("opening", reference=[z / 5]),
        lambda: ours.Track("posture", potential="joint range"),
        lambda: ours.Track("shape"),
        lambda: ours.Search("gaze"),
        lambda: ours.Wait(z),
        lambda: ours.Schema("search_track", signal="shape"),
        lambda: ours.Schema("pick_up"),
        lambda: ours.Pick(object="block"),
        lambda: ours.Place(at=(x, y)),
        *(ours.Find, ours.GoHome, ours.Release, ours.Sees, ours.Holding),
    ]

    def some():
        return [random_tree(rng, depth - 1) for _ in range(rng.integers(2, 4))]

    composites = [
        lambda: Sequence("sequence", bool(rng.integers(2)), some()),
        lambda: Selector("selector", bool(rng.integers(2)), some()),
        lambda: Parallel("all", ParallelPolicy.SuccessOnAll(), some()),
        lambda: Parallel("one", ParallelPolicy.SuccessOnOne(), some()),
        lambda: ours.SubjectTo("subject to", some()),
        lambda: Timeout("timeout", random_tree(rng, depth - 1), x),
        lambda: Retry("retry", random_tree(rng, depth - 1), 2),
    ]
    kinds = composites if depth else leaves
    return kinds[rng.integers(len(kinds))]()


def pre_empted(seed):
    """A random tree, started again whenever it ends, until a superior branch ends the root."""
    rng = np.random.default_rng(seed)
    for_ever = SuccessIsRunning("again", FailureIsSuccess("anyway", random_tree(rng)))
    alarm = StatusQueue("alarm", [Status.FAILURE] * rng.integers(5, 70) + [Status.SUCCESS], None)
    return Selector("root", False, [alarm, for_ever])


@pytest.mark.parametrize("seed", [*range(16), 200])  # that one reverses the arm on every tick
def test_a_pre_empted_tree_leaves_nothing_moving_and_nothing_behind(world, scene, seed):
    root, runs = pre_empted(seed), []
    for _ in range(2):
        robot = Tapped(world.reset(scene(BLOCK), seed).robot)
        run(root, robot, seed=seed)
        assert root.status is Status.SUCCESS and not np.any(robot.commands[-1])
        assert not any(node.status is Status.RUNNING for node in root.iterate())
        assert world.referee.violations == []
        runs.append(robot.commands)
    assert np.array_equal(*runs)

    world.hold(0.1)  # the motors take a moment
    stopped = world.robot.positions.copy()
    for _ in range(60):  # with no new command
        world.bullet.stepSimulation()
    world.hold(0.04)
    assert world.robot.positions == pytest.approx(stopped, abs=1e-3)
