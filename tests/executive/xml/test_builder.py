from pathlib import Path

import pytest
from py_trees import ports
from py_trees.common import Status

from executive import Schema, SubjectTo, Track, load_tree, run
from executive.xml import builder

NODES = """
from py_trees.common import Status
from py_trees.decorators import Decorator
from py_trees.ports import BehaviourWithPorts, PortInformation, PortsMixin

class Scale(BehaviourWithPorts, tag="Times"):
    INPUT_PORTS = {"x": PortInformation(float)}
    OUTPUT_PORTS = {"y": PortInformation(int)}

    def __init__(self, name, factor: int = 2, **kwargs):
        super().__init__(name, **kwargs)
        self.factor = 100 // (100 // factor)

    def update(self):
        self._set_output("y", round(self.get_input("x") * self.factor))
        return Status.SUCCESS

class Sulk(PortsMixin, Decorator):
    INPUT_PORTS = OUTPUT_PORTS = {}

    def update(self):
        return Status.FAILURE
"""


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<Sequence\n_skipIf="done"><AlwaysSuccess/></Sequence>', "scripts are not supported"),
        ('<Script code="a:=1"/>', "scripts are not supported"),
        ('<AlwaysSuccess _colapsed="true"/>', 'did you mean "_collapsed"?'),
        ("<AlwaysSuccess><AlwaysFailure/></AlwaysSuccess>", "holds <AlwaysFailure> at line 2"),
        ("<SearchTrack><AlwaysFailure/></SearchTrack>", "takes no children"),
        ('<SubTree ID="B"><AlwaysFailure/></SubTree>', "takes no children"),
        ("<Inverter/>", "takes one child, not 0"),
        ("<Sequence/>", "needs at least one child"),
        ("<IfThenElse><AlwaysSuccess/></IfThenElse>", "2 or 3 children"),
        ("<Sequence>oops<AlwaysSuccess/></Sequence>", 'stray text "oops"'),
        ("<Seqence><AlwaysSuccess/></Seqence>", 'no node "Seqence"; did you mean "Sequence"?'),
        ("<RunOnce><AlwaysSuccess/></RunOnce>", 'no node "RunOnce"'),
        ("<Action/>", "needs the name of a node"),
        ("<B/>", '<SubTree ID="B"/>'),
        ('<SubTree ID="B" _autoremap="maybe"/>', "_autoremap should be a valid boolean"),
        ('<Sleep mses="1"/>', 'no Sleep port "mses"; did you mean "msec"?'),
        ('<Sleep msec="soon"/>', "msec should be a valid number"),
        ('<Sleep msec="nan"/>', "finite"),
        ('<Sleep msec="-1"/>', "0 or more"),
        ('<Sleep msec="{t"/>', 'a key is written as "{key}"'),
        ('<Sleep msec="1" Msec="2"/>', "given twice"),
        ("<Sleep/>", "needs its msec port"),
        ('<Read number="1.5"/>', "number should be a valid integer"),
        ('<Read number="1" nmber="1"/>', 'did you mean "number"?'),
        ('<Parallel success_count="3"><AlwaysSuccess/></Parallel>', "number of children is 1"),
        ('<Track signal="rde"/>', 'did you mean "red"?'),
        ('<Track signal="red" feature="f"/>', "is an output"),
    ],
)
def test_nothing_is_skipped(refusal, body, message):
    said = refusal(f"\n{body}", {"B": "<AlwaysSuccess/>"})
    assert said.startswith("t.xml:2: ")
    assert message in said
    assert "\n" not in said


def test_our_nodes_and_schemas_are_tags(load):
    root = load('<SubjectTo><Track signal="red"/><SearchTrack name="n" signal="blue"/></SubjectTo>')
    assert [type(node) for node in (root, *root.children)] == [SubjectTo, Track, Schema]
    assert [node.name for node in root.children] == ["Track red", "n"]
    written = [node.name for node in Schema("search_track", name="n", signal="blue").iterate()]
    assert [node.name for node in root.children[1].iterate()] == written


def test_a_file_of_nodes_serves_one_load(load, refusal, play, log, recwarn):
    Path("mine.py").write_text(NODES)
    steps = '<Times x="{x}" y="{y}" factor="4"/><Sulk><Read number="{y}"/></Sulk>'
    for _ in range(2):
        root = load(f"<Sequence>{steps}</Sequence>", nodes=["mine.py"], parameters={"x": "1.5"})
        assert play(root) == "F"
    assert (log.read, list(recwarn)) == ([6, 6], [])
    assert 'no node "Times"' in refusal('<Times x="1"/>')


def test_a_users_constructor_is_blamed(refusal):
    Path("mine.py").write_text(NODES)
    said = refusal('<Times x="1" factor="0"/>', nodes=["mine.py"])
    assert said.startswith("t.xml:1: ")
    assert "mine.py:12: ZeroDivisionError" in said


def test_a_users_node_replaces_ours(load, play):
    class Sleep(ports.BehaviourWithPorts):
        INPUT_PORTS = OUTPUT_PORTS = {}

        def update(self):
            return Status.FAILURE

    assert play(load("<Sleep/>")) == "F"


def test_a_port_of_type_type_imports_nothing(refusal):
    class Make(ports.BehaviourWithPorts):
        INPUT_PORTS = {"what": ports.PortInformation(type)}
        OUTPUT_PORTS = {}

    assert "what should be a type" in refusal('<Make what="json.JSONDecoder"/>')


def test_the_insides_of_nodes_count_against_a_limit(refusal, monkeypatch):
    monkeypatch.setattr(builder, "MOST_BEHAVIOURS", 50)
    said = refusal('<SubTree ID="B"/>', {"B": f"<Sequence>{'<SearchTrack/>' * 20}</Sequence>"})
    assert said.endswith("limit of 50 behaviours")


def test_xml_and_python_give_the_same_episode(load):
    steps = """
      <SubjectTo name="look"><Track signal="shape"/><Search space="gaze"/></SubjectTo>
      <Search space="opening"/>"""
    load(f'<Sequence name="s">{steps}</Sequence>')
    Path("t.py").write_text(
        "from py_trees.composites import Sequence\nfrom executive import *\n"
        "def create_root():\n"
        '    look = SubjectTo("look", [Track("shape"), Search("gaze")])\n'
        '    return Sequence("s", True, [look, Search("opening")])'
    )
    Path("t.toml").write_text('[objects.radio]\nsource = "radio"')
    result = run("t.xml", seed=3)
    assert result.status == "SUCCESS"
    assert result == run("t.py", seed=3) == run(load_tree("t.xml"), "t.toml", seed=3)
