from pathlib import Path

import pytest
from py_trees.common import Status
from py_trees.decorators import Retry

from executive import load_tree
from executive.episode import Setup, play
from executive.viewer.meddling import FORCED, Meddler
from executive.viewer.tap import TreeTap
from sim.world import World

TREE = Path(__file__).with_name("plain_grab.py")


def meddled(root, when, act):
    """The result of a run with an act done at the first tick at which `when` holds."""
    nodes, told, done = TreeTap(root).nodes, [], []
    with World() as world:
        meddler = Meddler(nodes, world, lambda *said: told.append(said), lambda: None)

        def observer(executive):
            if not done and when():
                done.append(act(meddler, nodes))

        return play(Setup(root, TREE.with_suffix(".toml")), 3, world, observer), told


def named(root, name):
    return next(node for node in root.iterate() if node.name == name)


@pytest.mark.parametrize("name", ["grab", "look", "Search grasp", "touch", "Track lift"])
def test_a_node_that_is_running_or_yet_to_run_can_be_failed(name):
    root = load_tree(TREE)
    node = named(root, name)
    result, told = meddled(root, lambda: True, lambda m, nodes: m.doom(nodes.index(node)))
    assert (result.status, result.node, result.reason) == ("FAILURE", name, FORCED)
    assert told == [(name, FORCED)]
    assert not any(node.status is Status.RUNNING for node in root.iterate())


def test_it_fails_once_so_that_the_tree_can_recover():
    root = Retry("again", load_tree(TREE), 2)
    reach = named(root, "Search grasp")
    result, told = meddled(
        root, lambda: reach.status is Status.RUNNING, lambda m, nodes: m.doom(nodes.index(reach))
    )
    assert result.goal_met and len(told) == 1


def test_a_failure_can_be_taken_back(grab):
    result, told = meddled(load_tree(TREE), lambda: True, lambda m, _: (m.doom(0), m.doom(0)))
    assert result == grab.result and not told


def test_the_robot_finds_an_object_where_it_was_dragged():
    result, told = meddled(load_tree(TREE), lambda: True, lambda m, _: m.move("radio", 0.5, -0.2))
    assert result.goal_met
    assert told == [("radio", "dragged to x = 0.50, y = -0.20")]
