from pathlib import Path

import pytest

from executive import SearchtrackError, load_tree

PLAIN = '<root BTCPP_format="4">\n<BehaviorTree ID="größe"><Read number="1"/></BehaviorTree></root>'


def file(name, trees, includes=(), main=""):
    Path(name).parent.mkdir(exist_ok=True)
    text = "".join(f'<include path="{path}"/>' for path in includes)
    text += "".join(f'<BehaviorTree ID="{k}">{v}</BehaviorTree>' for k, v in trees.items())
    Path(name).write_text(f'<root main_tree_to_execute="{main}">{text}</root>')


def call(*names):
    return "<Sequence>" + "".join(f'<SubTree ID="{name}"/>' for name in names) + "</Sequence>"


def test_a_file_as_editors_save_it(load, play, log):
    text = """\ufeff<?xml version="1.0" encoding="UTF-8"?>\r
    <root BTCPP_format="4"><!-- a comment -->\r
      <BehaviorTree ID="Only" _description="x" _favorite="true">
        <Control ID="Sequence" name="twin" _collapsed="false" _skipIf="">
          <Action ID="Read" name="twin" Number=" 3 "/>
          <inverter><Condition ID="AlwaysFailure"/></inverter>
          <Decorator ID="Timeout" msec="10" duration=""><AlwaysSuccess/></Decorator>
        </Control>
      </BehaviorTree>
      <TreeNodesModel><Action ID="Read"><input_port name="number"/></Action></TreeNodesModel>
    </root>"""
    assert (play(load(text)), log.read) == ("S", [3])


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "windows-1252"])
def test_a_declared_encoding(encoding):
    Path("t.XML").write_bytes(
        f'<?xml version="1.0" encoding="{encoding}"?>{PLAIN}'.encode(encoding)
    )
    assert load_tree("t.XML", main="größe").name == "Read"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (PLAIN.encode("cp1252"), "t.xml:2: .*UTF-8"),
        (b"", "t.xml:1: .*is empty"),
        (
            b"<root>\n<BehaviorTree>\n<Sequence>\n</BehaviorTree>",
            ":4: .*<Sequence> of line 3 is not",
        ),
        (b"<root>\n<BehaviorTree>", "<BehaviorTree> of line 2 is not closed"),
        (b"<robot/>", "starts with <root>, not <robot>"),
        (b"<root/>", "no <BehaviorTree>"),
        (b'<?xml version="1.0" encoding="klingon"?><root/>', "save the file as UTF-8"),
        (PLAIN.replace('"4"', '"5"').encode(), 't.xml:1: BTCPP_format is "5"'),
        (b'<!DOCTYPE r [<!ENTITY a SYSTEM "t.xml">]><root>&a;</root>', "DOCTYPE"),
        (b"<root>" + b"<a>" * 10_000, "limit of 200 levels"),
        (b"<root>" + b"<a/>" * 200_000, "limit of 100,000 elements"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_place_and_cause(data, message):
    Path("t.xml").write_bytes(data)
    with pytest.raises(SearchtrackError, match=message):
        load_tree("t.xml")


def test_includes_are_relative_and_the_outer_main_wins(play, log):
    file("a.xml", {"A": call("B", "C")}, ["sub\\b.xml", "sub/c.xml"], main="A")
    file("sub/b.xml", {"B": '<Read number="2"/>'}, ["c.xml"], main="B")
    file("sub/c.xml", {"C": '<Read number="3"/>'})
    play(load_tree("a.xml"))
    play(load_tree("a.xml", main="C"))
    assert log.read == [2, 3, 3]


def test_py_trees_imports(load, play):
    file("b.xml", {"B": "<AlwaysFailure/>"})
    tree = '<BehaviorTree ID="A"><SubTreePlus ID="B"/></BehaviorTree>'
    assert play(load(f'<root><Import src="b.xml"/>{tree}</root>')) == "F"


@pytest.mark.parametrize(
    ("trees", "includes", "main", "message"),
    [
        ({"A": call("A")}, [], "", "subtree cycle: A → A"),
        ({"A": call("C"), "C": call("D"), "D": call("C")}, [], "A", "subtree cycle: C → D → C"),
        ({"A": call("B")}, ["loop.xml"], "", "include cycle: a.xml → loop.xml → a.xml"),
        ({"A": call("B")}, ["gone.xml"], "", 'included file "gone.xml" is missing'),
        ({"A": call("B")}, ["x" * 5000], "", "is missing"),
        ({"B": "<AlwaysSuccess/>"}, ["b.xml"], "B", 'tree "B" is already defined at b.xml:1'),
        ({"A": call("C"), "C": "<AlwaysSuccess/>"}, [], "", "no main tree.*choose from A, C"),
        ({"Main": "<AlwaysSuccess/>"}, [], "Mian", 'no tree "Mian"; did you mean "Main"'),
        (
            {f"T{n}": call(*[f"T{n + 1}"] * 2) for n in range(40)},
            [],
            "T0",
            "limit of 100,000 nodes",
        ),
        (
            {f"T{n}": f'<SubTree ID="T{n + 1}"/>' for n in range(5000)},
            [],
            "T0",
            "limit of 200 levels",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_among_trees(trees, includes, main, message):
    file("a.xml", trees, includes, main)
    file("b.xml", {"B": "<AlwaysSuccess/>"})
    file("loop.xml", {"B": "<AlwaysSuccess/>"}, ["a.xml"])
    with pytest.raises(SearchtrackError, match=message):
        load_tree("a.xml")


@pytest.mark.parametrize("tag", ["Sequence", 'Repeat num_cycles="1"', "Parallel"])
def test_the_deepest_tree_runs_and_halts(load, play, log, tag):
    root = load(f"<{tag}>" * 199 + '<Scripted statuses="R"/>' + f"</{tag.split()[0]}>" * 199)
    assert play(root, most=2) == "RR"
    root.stop(root.status.INVALID)
    assert log.halted == ["Scripted"]


def test_the_longest_chain_of_subtrees_runs(load, play):
    chain = {f"T{n}": f'<SubTree ID="T{n + 1}"/>' for n in range(198)}
    assert play(load('<SubTree ID="T0"/>', chain | {"T198": "<AlwaysSuccess/>"})) == "S"
