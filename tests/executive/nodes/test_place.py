import pytest
from py_trees.composites import Sequence
from py_trees.decorators import Retry, Timeout

from executive import Find, Pick, Place, SearchtrackError, Wait
from executive.episode import Setup, play

TABLE = """
[objects]
red = { source = "red_block", pose = { x = 0.5, y = 0.1 } }
blue = { source = "blue_block", pose = { x = 0.55, y = -0.1, yaw = 20 } }
bin = { source = "bin", pose = { x = 0.3, y = -0.4 } }
"""


def put(**where):
    return Sequence("put", True, [Pick(object="red_block"), Place(**where)])


@pytest.mark.parametrize(
    "where, goal",
    [
        ({"into": "bin"}, 'inside = { red = "bin" }'),
        ({"on": "blue_block"}, 'on = { red = "blue" }'),
        ({"at": (0.4, 0.35)}, "at = { red = [0.4, 0.35] }"),
    ],
    ids=["into", "on", "at"],
)
def test_it_puts_the_object_there(world, scene, where, goal):
    result = play(Setup(put(**where), scene(f"{TABLE}[goal]\n{goal}")), 0, world)
    assert result.status == "SUCCESS" and result.goal_met


def test_an_interrupted_pick_and_place_carries_on_with_the_object_in_hand(world, scene):
    class Once(Wait):
        """Outlasts the timeout the first time only."""

        def initialise(self):
            super().initialise()
            self.literals["seconds"] = 0.0

    steps = [Pick(object="red_block"), Once(100), Place(into="bin")]
    root = Retry("again", Timeout("interrupt", Sequence("put", True, steps), 15), 2)
    result = play(Setup(root, scene(TABLE + '[goal]\ninside = { red = "bin" }')), 0, world)
    assert result.goal_met and result.grasp_attempts == 1 and result.sim_seconds > 15


def test_a_container_that_is_taken_away_at_the_last_moment_is_no_success(world, scene):
    undisturbed = play(Setup(put(into="bin"), scene(TABLE)), 0, world)
    found = next(entry.time for entry in undisturbed.account if entry.node.startswith("Find"))
    away = f'[[events]]\nat = {found + 0.2}\nremove = "bin"'
    result = play(Setup(put(into="bin"), scene(TABLE + away)), 0, world)
    assert result.reason == "the bin has moved"


@pytest.mark.parametrize(
    "root, reason",
    [
        (lambda: Place(into="bin"), "the hand is empty"),
        (lambda: put(at=(0.55, -0.1)), "something is already on the spot"),
        (lambda: put(at=(2, 0)), "not within reach"),
        (lambda: put(at=(-0.45, 0.1)), "not within reach"),
    ],
)
def test_it_fails_with_the_reason(world, scene, root, reason):
    assert reason in play(Setup(root(), scene(TABLE)), 0, world).reason


def test_it_needs_exactly_one_destination():
    with pytest.raises(SearchtrackError, match="exactly one"):
        Place(into="bin", at=(0.4, 0.0))


def test_what_sticks_out_of_a_container_is_not_taken_for_a_new_thing(world, scene):
    table = scene(TABLE + 'radio = { source = "radio", pose = { x = 0.4, y = 0.35 } }')
    stack = [Pick(object="radio"), Place(on="blue_block"), Find(object="bar_plain")]
    result = play(Setup(Sequence("stack", True, stack), table), 0, world)
    assert result.reason.startswith("no bar_plain is there") and result.looks < 20
