from typing import Literal

import pytest
from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard
from py_trees.common import Status
from py_trees.ports import PortInformation

from executive import SearchtrackError
from executive.nodes.ports import KeywordPorts, convert, wire
from executive.scope import Scope


class Doubler(KeywordPorts, Behaviour, register=False):
    INPUT_PORTS = {"x": PortInformation(float), "factor": PortInformation(int, default_value=2)}
    OUTPUT_PORTS = {"y": PortInformation(float)}

    def __init__(self, **ports):
        super().__init__("doubler", ports)

    def update(self):
        self.set_output("y", self.get_input("x") * self.get_input("factor"))
        return Status.SUCCESS


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        (" 3 ", int, 3),
        ("False", bool, False),
        (" a ", str, " a "),
        ("0.5; -1", list[float], [0.5, -1.0]),
        ("[0.5, 1]", tuple[float, float] | None, (0.5, 1.0)),
        ("0.5 1", list[float], [0.5, 1.0]),
        (2, list[float], [2.0]),
        ("red block, mug", list[str], ["red block", "mug"]),
        ("", list[str], []),
        ("success", Status, Status.SUCCESS),
        ("LEFT", Literal["left", "right"], "left"),
    ],
)
def test_text_becomes_its_type(text, kind, value):
    assert convert(text, kind, "p") == value


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("0,5", float),
        ("0,5;0,2", list[float]),
        ("inf", float),
        ("1", tuple[int, int]),
        ("x", Status),
    ],
)
def test_doubtful_text_is_refused(text, kind):
    with pytest.raises(SearchtrackError, match="depth"):
        convert(text, kind, "depth")


def test_keys_are_wired_and_no_others_made():
    with Scope().entered():
        wire(node := Doubler(x="{a}", y="{ b }"))
        Blackboard.set("a", "1.5")
        node.tick_once()
        assert Blackboard.get("b") == 3.0
        assert Blackboard.keys() == {"/a", "/b"}


def test_every_fault_has_a_line():
    with pytest.raises(SearchtrackError) as caught:
        Doubler(factor="two", y=1.0)
    assert [line.split()[0] for line in str(caught.value).split("\n")] == [
        "factor",
        "Doubler's",
        "Doubler",
    ]
