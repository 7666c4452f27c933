"""A node for 05_own_node.xml. It is a plain py_trees behaviour with ports."""

from py_trees.common import Status
from py_trees.ports import BehaviourWithPorts, PortInformation

from executive import Feature


class Beside(BehaviourWithPorts):
    """Works out the spot on the table that is some way to the left of a feature."""

    INPUT_PORTS = {
        "feature": PortInformation(Feature, description="from `Find`"),
        "gap": PortInformation(float, description="metres, from middle to middle"),
    }
    OUTPUT_PORTS = {"spot": PortInformation(tuple, description="x, y")}

    def update(self) -> Status:
        feature = self.get_input("feature")
        self._set_output("spot", (feature.x, feature.y + self.get_input("gap")))
        return Status.SUCCESS
