import itertools

import pytest
from py_trees.common import Status
from py_trees.composites import Sequence

from executive import Executive, LookAt, Search, SearchtrackError, Track, state_of

RED = 'objects.red = { source = "red_block", pose = { x = 0.5, y = 0.2 } }\n'


def test_a_track_goes_through_the_papers_states_and_writes_its_feature(world, scene):
    track = Track("red", feature="{red}")
    root = Sequence("look", True, [LookAt(point=(0.5, 0.1)), track])
    executive, states = Executive(root, world.reset(scene(RED)).robot), []
    while root.status in (Status.INVALID, Status.RUNNING):
        executive.tick()
        states.append(state_of(track))
    assert "".join(state for state, _ in itertools.groupby(states)) == "X01"
    assert executive.scope.storage["/red"].position == pytest.approx((0.5, 0.2, 0.04), abs=0.004)


def test_a_track_fails_when_its_stimulus_is_taken_away(drive):
    track = Track("red feature")
    root = Sequence("hover", True, [LookAt(point=(0.5, 0.2)), track])
    drive(root, RED + 'events = [{ at = 1.0, remove = "red" }]')
    assert (state_of(track), track.feedback_message) == ("-", "no red patch in view")


def test_a_search_draws_a_new_goal_each_time_until_none_is_left(drive):
    search = Search("opening")
    executive, goals = drive(search), []
    while search.status is not Status.FAILURE:
        if search.status is Status.SUCCESS:
            goals.append(float(search.searcher.goal[0]))
        executive.tick()
    assert goals and goals == sorted(set(goals), reverse=True)
    assert search.feedback_message == "closed the fingers on nothing"


def test_a_search_with_a_goal_goes_there_as_often_as_it_is_asked(drive, world):
    search = Search("opening", goal=[0.03])
    executive = drive(search)
    assert all(executive.tick() is Status.SUCCESS for _ in range(10))
    assert world.robot.read().opening == pytest.approx(0.025, abs=0.003)


def test_a_search_that_is_given_another_goal_on_its_way_goes_to_that(drive, world):
    search = Search("opening", goal=[0.01])
    executive = drive(search, seconds=0.1)
    search.stop(Status.INVALID)
    search.literals["goal"] = [0.05]
    while executive.tick() is Status.RUNNING:
        pass
    assert world.robot.read().opening == pytest.approx(0.045, abs=0.003)


def test_a_search_fails_short_of_a_point_that_the_head_cannot_see(drive):
    assert "stalled" in drive(Search("gaze", goal=[3, 0.1])).root.feedback_message


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Track("rde"), 'did you mean "red"'),
        (lambda: Track("posture", potential="range"), 'did you mean "joint range"'),
        (lambda: Search("gase"), 'did you mean "gaze"'),
        (lambda: Track("gaze", reference=[1]), 'node "Track gaze": the reference must be a point'),
        (lambda: Track("release", reference=[0.01]), "takes no reference"),
        (lambda: Track("red", effector="hed"), 'did you mean "head"'),
        (lambda: Track("red", potential="joint range"), "needs a signal of joints"),
    ],
)
def test_a_bad_port_is_named(drive, build, cause):
    with pytest.raises(SearchtrackError, match=cause):
        drive(build())
