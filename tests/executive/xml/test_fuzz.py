"""Damaged files load or are refused, and `check` and `render` agree. None may crash."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

from executive import SearchtrackError, load_tree
from executive.authoring.check import check
from executive.authoring.outline import outline
from executive.authoring.registry import node_types
from executive.authoring.render import as_dot, as_text

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 200))
SOUND = """<root BTCPP_format="4" main_tree_to_execute="A"><include path="b.xml"/>
<BehaviorTree ID="A" k="2"><Sequence memory="true" name="s">
<SetBlackboard output_key="x" value="1"/><SubTree ID="C" n="{x}" _autoremap="false"/>
<Parallel success_count="1"><Action ID="Sleep" msec="{k}"/><Read number="{x}"/></Parallel>
<Fallback><AlwaysSuccess/><Track signal="red" reference="1;2" feature="{f}"/></Fallback>
<SubTree ID="B"/></Sequence></BehaviorTree>
<BehaviorTree ID="C"><Repeat num_cycles="{n}"><Scripted statuses="S"/></Repeat></BehaviorTree>
<TreeNodesModel><SubTree ID="C"><input_port name="n" default="1"/></SubTree></TreeNodesModel>
</root>"""
VALUES = ["", " ", "{}", "{=}", "{@}", "{/}", "{a.b}", "{x}", "{__const_x}", "-1", "0", "1e999"]
VALUES += ["9" * 400, "A", "C", ".", "t.xml", "a:b", "&#10;", "\\N", "[", ";", "größe", "{f}"]


def damaged(rng, tags, ports):
    text = SOUND
    for _ in range(rng.choice([1, 1, 2, 4])):
        pattern, choices = rng.choice(
            [
                (r'(?<==")[^"]*', VALUES),
                (r'\w+(?==")', ports),
                (r"(?<=<)\w+(?=[^>]*/>)", tags),
                (r"<[^>]*/>", ["", *(f"<{tag}><AlwaysFailure/></{tag}>" for tag in tags)]),
                (r"(?<=\")(?=/?>)", [f' {port}="{rng.choice(VALUES)}"' for port in ports]),
                (r".", ["", "<", '"', "\0", "&"]),
            ]
        )
        start, end = rng.choice([match.span() for match in re.finditer(pattern, text)])
        text = text[:start] + rng.choice(choices) + text[end:]
    return text


def test_damaged_files():
    Path("b.xml").write_text('<root><BehaviorTree ID="B"><AlwaysSuccess/></BehaviorTree></root>')
    types = node_types()
    tags = [*types, "SubTree", "include", "BehaviorTree", "Condition", "root"]
    ports = sorted({port for kind in types.values() for port in kind.inputs | kind.outputs})
    ports += ["ID", "name", "self", "child", "children", "_autoremap"]
    rng, loaded = random.Random(0), 0
    for _ in range(ROUNDS):
        Path("t.xml").write_text(text := damaged(rng, tags, ports), encoding="utf-8")
        problems = "\n".join(map(str, check("t.xml")))
        assert not re.search(r"\w+Error", problems), text
        try:
            load_tree("t.xml")
            loaded += 1
        except SearchtrackError as error:
            assert str(error).split("\n")[0] in problems, text
            assert re.match(r"\w\.xml:\d+: ", str(error)), text
        with suppress(SearchtrackError):
            boxes, _ = outline("t.xml")
            assert as_text(boxes) and as_dot(boxes)
    assert ROUNDS / 20 < loaded < ROUNDS / 2
