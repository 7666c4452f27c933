import time

import pytest
from py_trees.behaviour import Behaviour
from py_trees.behaviours import Running
from py_trees.blackboard import Blackboard
from py_trees.common import Access, Status
from py_trees.decorators import Timeout
from py_trees.timers import Timer

import executive
from executive import Executive, load_tree
from sim.world import World

RADIO = '[objects.radio]\nsource = "radio"\n[goal]\nlifted = "radio"'


class Counts(Behaviour):
    """Counts its ticks on the blackboard, and succeeds at the third."""

    def __init__(self):
        super().__init__("counts")
        self.board = self.attach_blackboard_client()
        self.board.register_key("count", Access.WRITE)

    def update(self):
        self.seen = self.board.count = self.board.count + 1 if self.board.exists("count") else 1
        return Status.SUCCESS if self.seen >= 3 else Status.RUNNING


def globals_now():
    return dict(Blackboard.storage), set(Blackboard.metadata), dict(Blackboard.clients)


@pytest.mark.parametrize(
    ("make", "status"),
    [(lambda s: Timer("wait", s), "SUCCESS"), (lambda s: Timeout("t", Running("r"), s), "FAILURE")],
)
@pytest.mark.parametrize(("seconds", "pause"), [(5.0, 0.0), (0.1, 0.12)], ids=["fast", "slow"])
def test_durations_are_robot_time(make, status, seconds, pause):
    result = executive.run(make(seconds), observer=lambda _: time.sleep(pause))
    assert result.status == status
    assert seconds <= result.sim_seconds < seconds + 0.07


def test_the_wall_clock_is_left_alone_outside_a_tick(world, scene):
    Executive(Timer("inside", 1), world.reset(scene()).robot).tick()
    outside = Timer("outside", 0.01)
    outside.tick_once()
    time.sleep(0.02)
    outside.tick_once()
    assert outside.status is Status.SUCCESS


def test_a_second_run_starts_with_a_clean_blackboard_and_leaves_none():
    before, root = globals_now(), Counts()
    assert [executive.run(root).sim_seconds for _ in range(2)] == [0.1, 0.1]
    assert globals_now() == before


def test_two_executives_keep_their_own_blackboards(world, scene):
    robot = world.reset(scene()).robot
    one, other = Executive(Counts(), robot), Executive(Counts(), robot)
    for each in (one, other, one):
        each.tick()
    assert (one.root.seen, other.root.seen) == (2, 1)


def test_two_robots_ticked_in_turn_do_as_each_does_alone(world, scene):
    def start(world, seed):
        return Executive(load_tree("grab"), world.reset(scene(RADIO), seed).robot, seed)

    def finish(*executives):
        for _ in range(300):
            for each in executives:
                if each.root.status in (Status.INVALID, Status.RUNNING):
                    each.tick()
        assert all(each.root.status is Status.SUCCESS for each in executives)
        return [each.robot.read().positions.tolist() for each in executives]

    alone = finish(start(world, 1)) + finish(start(world, 2))
    with World() as second:
        assert finish(start(world, 1), start(second, 2)) == alone
