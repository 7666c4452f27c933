import numpy as np
import pytest
from py_trees.common import Status
from py_trees.composites import Sequence
from py_trees.decorators import FailureIsSuccess

from executive import Holding, LookAt, Pick, SearchtrackError, Sees, Track

SPOT = (0.5, 0.2)
RED = 'objects.red_block = { source = "red_block", pose = { x = 0.5, y = 0.2 } }\n'


def each(first, *conditions):
    """Asks the conditions in turn, whatever they answer."""
    return Sequence("ask", True, [first, *(FailureIsSuccess("anyway", c) for c in conditions)])


def test_closed_fingers_hold_nothing(drive):
    holding = Holding()
    drive(each(Track("opening", reference=[0.0]), holding))
    assert (holding.status, holding.feedback_message) == (Status.FAILURE, "the hand is empty")


def test_holding_knows_what_was_picked(drive):
    asked = Holding(), Holding(object="radio, red_block"), Holding(object="radio")
    drive(each(Pick(object="red_block"), *asked), RED)
    assert [c.status for c in asked] == [Status.SUCCESS, Status.SUCCESS, Status.FAILURE]
    assert asked[2].feedback_message == "the hand holds something else"


@pytest.mark.parametrize(
    ("ports", "point", "reason"),
    [
        ({}, SPOT, ""),
        ({"cue": "Red"}, SPOT, ""),
        ({"object": "red_block"}, SPOT, ""),
        ({}, (0.5, -0.5), "no shape on the table in view"),
        ({"cue": "blue"}, SPOT, "no blue patch in view"),
        ({"cue": "motion"}, SPOT, "no motion in view"),
        ({"object": "blue_block"}, SPOT, "no blue_block in view"),
    ],
)
def test_sees_judges_what_is_in_view(drive, ports, point, reason):
    sees = Sees(**ports)
    drive(each(LookAt(point=point), sees), RED)
    assert sees.status is (Status.FAILURE if reason else Status.SUCCESS)
    assert sees.feedback_message == reason


def test_sees_notices_motion(drive):
    sees = Sees(cue="motion")
    target = 'objects.t = { source = "target", pose = { x = 0.5, y = 0.2 }, orbit = {} }'
    drive(each(LookAt(point=SPOT), sees), target)
    assert sees.status is Status.SUCCESS


def test_a_blind_camera_ends_in_failure_with_nothing_moved(drive, world):
    sees = Sees()
    drive(sees, RED + "events = [{ at = 0, block = 60.0 }]\ncamera = { dropped_frames = 0.99 }")
    assert sees.feedback_message == "the camera gave no usable frame" and world.robot.time < 4
    assert np.allclose(world.robot.positions, world.robot.body.home, atol=0.01)


def test_unknown_names_are_refused_when_the_node_is_built():
    with pytest.raises(SearchtrackError, match='did you mean "radio"'):
        Holding(object="raido")
    with pytest.raises(SearchtrackError, match='did you mean "green"'):
        Sees(cue="gren")
