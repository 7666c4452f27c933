"""The control basis by hand: find something red, and hold the hand over it."""

from py_trees.composites import Sequence

from executive import Search, SubjectTo, Track, Wait


def create_root() -> Sequence:
    # The first child has priority. The search has the head only while there is no red to track.
    find = SubjectTo("find red", [Track("red"), Search("gaze")])
    hover = SubjectTo(
        "hover",
        [
            Track("red"),
            Track("red feature", reference=[0.2]),  # the hand, 20 cm above it
            Track("posture", potential="joint range"),  # with whatever freedom the arm has left
        ],
    )
    return Sequence("point at red", memory=True, children=[find, hover, Wait(1.0)])
