"""Watch a spot until something red is put there, then carry it to the bin."""

from py_trees.behaviours import Running
from py_trees.composites import Selector, Sequence
from py_trees.decorators import Timeout

from executive import Holding, LookAt, MoveHand, Pick, Place, Sees


def create_root(patience: float = 5.0) -> Sequence:
    # Without memory, a composite asks its condition again on every tick.
    arrival = Selector("until red", memory=False, children=[Sees(cue="red"), Running("idle")])
    carry = Sequence("while held", memory=False, children=[Holding(), MoveHand(to=(0.4, 0, 0.3))])
    steps = [
        LookAt(point=(0.55, 0.3)),
        Timeout("patience", arrival, patience),  # seconds of robot time
        Pick(object="red_block"),
        carry,
        Place(into="bin"),  # it lets go, so it must not be under `Holding`
    ]
    return Sequence("conveyor", memory=True, children=steps)
