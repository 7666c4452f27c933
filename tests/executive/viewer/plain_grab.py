"""A tree of bare leaves, whose shape the tests can count on."""

from py_trees.composites import Sequence

from executive import Search, SubjectTo, Track


def create_root():
    look = SubjectTo("look", [Track("shape"), Search("gaze")])
    touch = SubjectTo("touch", [Track("grip force"), Search("opening")])
    steps = [look, Search("grasp", goal=[0, 0, 0, 0]), touch, Track("lift"), Track("load")]
    return Sequence("grab", memory=True, children=steps)
