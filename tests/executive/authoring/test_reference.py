import inspect
from pathlib import Path

from lxml import etree
from py_trees.behaviour import Behaviour

import executive
from executive.authoring.registry import node_types

PAGE = Path(__file__).parents[3] / "docs" / "nodes.md"
MINE = '''
from py_trees.ports import BehaviourWithPorts, PortInformation

class Charged(BehaviourWithPorts):
    """Whether the <battery> is full."""
    CONDITION = True
    INPUT_PORTS = {"least": PortInformation(float, description="a | b & ü", default_value=0.5)}
    OUTPUT_PORTS = {"level": PortInformation(float)}
'''


def test_the_page_is_current(searchtrack):
    page = searchtrack("nodes", "--markdown").out
    assert PAGE.read_text("utf-8") == page, "run: searchtrack nodes --markdown > docs/nodes.md"


def test_every_exported_node_is_a_described_tag():
    types = node_types()
    for name, cls in ((name, getattr(executive, name)) for name in executive.__all__):
        if inspect.isclass(cls) and issubclass(cls, Behaviour):
            assert types[name].cls is cls
    assert all(kind.description for kind in types.values())


def test_a_users_node_is_listed(searchtrack):
    Path("mine.py").write_text(MINE, encoding="utf-8")
    assert searchtrack("nodes", "charged", "--nodes", "mine.py").out.splitlines() == [
        "Charged",
        "    Whether the <battery> is full.",
        "    - least (in, float, `0.5`) a | b & ü",
        "    - level (out, float)",
    ]
    assert 'no node "Charged"' in searchtrack("nodes", "Charged").err


def test_the_palette_has_what_groot_lacks(searchtrack):
    Path("mine.py").write_text(MINE, encoding="utf-8")
    root = etree.fromstring(searchtrack("nodes", "--groot", "--nodes", "mine.py").out)
    models = {node.get("ID"): node for node in root.find("TreeNodesModel")}
    assert "Sequence" not in models
    tags = [models[name].tag for name in ("SubjectTo", "SearchTrack", "Charged")]
    assert tags == ["Control", "Action", "Condition"]
    least, level = models["Charged"]
    assert dict(least.attrib) == {"name": "least", "type": "double", "default": "0.5"}
    assert (least.tag, least.text, level.tag) == ("input_port", "a | b & ü", "output_port")
