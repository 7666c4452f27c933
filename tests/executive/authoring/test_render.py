import json
import sys
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from lxml import etree
from py_trees.programs import render as their_render

from executive.loader import BUNDLED_TREES
from executive.scope import Scope

ODD = ["pick: red", "pick: blue", 'a"b', "<b>", "graph", "größe", r"\N\\", "a&amp;b", "[red]"]


def labels(path):
    """The lines of text in each node of an SVG."""
    nodes = etree.parse(path).xpath("//*[@class='node']")
    return [node.xpath("*[local-name()='text']/text()") for node in nodes]


def test_odd_names_stay_separate_labels(xml, searchtrack, monkeypatch):
    monkeypatch.setenv("PATH", "")  # no Graphviz but the one in pygraphviz's wheel
    xml(*(f"<AlwaysSuccess name={quoteattr(name)}/>" for name in ODD * 2))
    for name in ("t.svg", "t.PNG", "t.dot", "t.txt"):
        assert searchtrack("render", "t.xml", "-o", name).status == 0
    assert sorted(lines[0] for lines in labels("t.svg")) == sorted(["Sequence", *ODD * 2])
    assert Path("t.PNG").read_bytes().startswith(b"\x89PNG")
    assert Path("t.dot").read_text().count("->") == len(ODD) * 2
    text = searchtrack("render", "t.xml").out
    assert text == Path("t.txt").read_text()
    assert [line[4:].removesuffix(" [AlwaysSuccess]") for line in text.splitlines()[1:]] == ODD * 2


def test_what_cannot_run_is_a_placeholder(xml, searchtrack):
    xml('<Rate hz="1"><Script code="a:=1"/></Rate>', '<SubTree ID="Gone"/><SubTree ID="M"/>')
    done = searchtrack("render", "t.xml")
    assert done.status == 0
    assert done.out.splitlines() == [
        "Sequence",
        "├── Rate (hz = 1) ?",
        "│   └── Script (code = a:=1) ?",
        "├── Gone [SubTree] ?",
        "└── M [SubTree] ?",
    ]
    assert "subtree cycle: M → M" in done.err


def test_with_no_main_tree_every_tree_is_drawn(searchtrack):
    Path("t.xml").write_text(
        '<root><BehaviorTree ID="A"><SubTree ID="B"/></BehaviorTree>'
        '<BehaviorTree ID="B"><AlwaysFailure/></BehaviorTree></root>'
    )
    every = "A [BehaviorTree]\n└── B [SubTree]\n\nB [BehaviorTree]\n└── AlwaysFailure\n"
    assert searchtrack("render", "t.xml").out == every
    assert searchtrack("render", "t.xml", "--main", "A").out == "B [SubTree]\n└── AlwaysFailure\n"


def test_insides_are_folded_until_asked_for(xml, searchtrack):
    xml('<Pick object="radio"/>')
    folded, once, twice = (
        searchtrack("render", "t.xml", *words).out
        for words in ([], ["--unfold", 1], ["--unfold", 2])
    )
    assert len(folded.splitlines()) == 2
    assert "nodes inside" in folded
    assert ("Search gaze" in once, "Search gaze" in twice) == (False, True)
    assert len(searchtrack("render", "radio").out.splitlines()) > 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "t.xml"], "must end in one of"),
        (["-o", "nowhere/t.svg"], "No such file"),
        (["--main", "N"], 'no tree "N"'),
    ],
)
def test_bad_options(xml, searchtrack, words, message):
    done = searchtrack("render", xml("<AlwaysSuccess/>"), *words)
    assert done.status == 2
    assert message in done.err


def test_other_projects_trees_are_drawn_whole(foreign, searchtrack):
    for path in foreign:
        root = etree.parse(path).getroot()
        done = searchtrack("render", path, "-o", "t.svg")
        if not root.xpath("BehaviorTree|include"):
            assert "no <BehaviorTree>" in done.err
            continue
        assert done.status == 0, done.err
        assert len(labels("t.svg")) >= len(root.xpath("BehaviorTree[1]//*"))
        for include in root.xpath("include/@path"):
            assert (path.parent / include).exists() or include in done.err


@pytest.fixture
def py_trees_render(monkeypatch):
    """Runs py-trees-render up to its DOT, and has Graphviz read that."""
    from pygraphviz import AGraph

    def render(*words):
        graphs = []
        monkeypatch.setattr(sys, "argv", ["py-trees-render", *words])
        monkeypatch.setattr("pydot.Dot.write", lambda graph, *_, **__: graphs.append(graph))
        with Scope().entered():
            their_render.main()
        read = AGraph(string=graphs[0].to_string())
        assert len(read) >= len(graphs[0].get_nodes()) - 3  # it merged none; three are defaults
        return read

    return render


@pytest.mark.parametrize("path", sorted(BUNDLED_TREES.glob("[!_]*.py")), ids=lambda p: p.stem)
def test_py_trees_render_draws_bundled_trees(py_trees_render, path):
    method = f"trees.{path.stem}.create_root"
    levels = ("all", "fine_detail", "detail", "component", "big_picture")
    sizes = [len(py_trees_render(method, "--level", level)) for level in levels]
    assert sizes == sorted(sizes, reverse=True)
    assert len(py_trees_render(method, "-b")) >= sizes[0] > 1


def test_py_trees_render_draws_any_file(xml, py_trees_render):
    sub = '<BehaviorTree ID="S"><Sleep msec="{t}"/></BehaviorTree>'
    xml('<SubTree ID="S" t="5"/>', others=sub)
    words = ("executive.load_tree", "--kwargs", json.dumps({"path": "t.xml"}))
    assert set(py_trees_render(*words, "-b")) == {"Sequence", "S", "Sleep", "/S/t"}
    assert set(py_trees_render(*words, "--level", "big_picture")) == {"Sequence", "S"}
