"""The examples in docs/xml.md."""

import re
from pathlib import Path

from executive import run
from executive.authoring.check import check

PAGE = (Path(__file__).parents[3] / "docs" / "xml.md").read_text("utf-8")


def example(language, name):
    Path(name).write_text(re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1])
    return name


def test_the_tree_is_sound():
    assert check(example("xml", "t.xml")) == []


def test_the_node_is_a_condition(xml):
    xml('<WhileDoElse><Before seconds="1"/><Sleep msec="5000"/><AlwaysSuccess/></WhileDoElse>')
    result = run("t.xml", nodes=[example("python", "mine.py")])
    assert result.status == "SUCCESS"
    assert 1 <= result.sim_seconds < 1.2
