"""Pick up whatever is on the table, with no model of it."""

from py_trees.composites import Sequence

from executive import Search, SubjectTo, Track


def create_root() -> Sequence:
    look = SubjectTo("look", [Track("shape"), Search("gaze")])
    touch = SubjectTo("touch", [Track("grip force"), Search("opening")])
    steps = [look, Search("grasp", goal=[0, 0, 0, 0]), touch, Track("lift"), Track("load")]
    return Sequence("grab", memory=True, children=steps)
