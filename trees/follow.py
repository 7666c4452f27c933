"""Find something that moves, and keep the head on it for some seconds."""

from py_trees.common import ParallelPolicy
from py_trees.composites import Parallel, Sequence
from py_trees.decorators import SuccessIsRunning, Timeout

from executive import Schema, Wait


def create_root(seconds: float = 5.0) -> Sequence:
    watch = SuccessIsRunning("keep watching", Schema("search_track", signal="motion"))
    for_a_while = Parallel("for a while", ParallelPolicy.SuccessOnOne(), [watch, Wait(seconds)])
    first, last = (Schema("search_track", name, signal="motion") for name in ("find", "confirm"))
    unbroken = Sequence("for a second on end", memory=False, children=[last, Wait(1.2)])
    return Sequence("follow", True, [first, for_a_while, Timeout("in time", unbroken, 30)])
