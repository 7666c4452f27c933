"""Put a block in the bin."""

from py_trees.composites import Sequence

from executive import Pick, Place


def create_root(item: str = "red_block") -> Sequence:
    return Sequence("put away", memory=True, children=[Pick(object=item), Place(into="bin")])
