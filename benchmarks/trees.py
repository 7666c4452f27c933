"""Loading, checking and ticking XML trees of 10 to 50,000 nodes, beside py_trees' own parser.

Both read the same file: fallbacks of an inverted leaf and a plain one, under sequences of ten. Each
leaf is a user's node with one literal port. A tick visits every node. Figures are CPU milliseconds,
the least of several runs.
"""

import gc
import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.parsers.behaviour_tree_xml import parse_behaviour_tree_xml
from py_trees.ports import BehaviourWithPorts, PortInformation

from executive import load_tree
from executive.authoring.check import check
from executive.scope import Scope

SIZES = (10, 500, 5_000, 50_000)
UNIT = '<Fallback><Inverter><Answer yes="true"/></Inverter><Answer yes="true"/></Fallback>'


class Answer(BehaviourWithPorts):
    INPUT_PORTS = {"yes": PortInformation(bool)}
    OUTPUT_PORTS = {}

    def update(self) -> Status:
        return Status.SUCCESS if self.get_input("yes") else Status.FAILURE


def tree_text(nodes: int) -> str:
    level = [UNIT] * max(2, round(nodes / (4 + 1 / 9)))
    while len(level) > 1:
        groups = ("\n".join(level[i : i + 10]) for i in range(0, len(level), 10))
        level = [f"<Sequence>{group}</Sequence>" for group in groups]
    return f'<root main_tree_to_execute="T"><BehaviorTree ID="T">{level[0]}</BehaviorTree></root>'


def milliseconds(job: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        gc.collect()
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return round(1000 * min(times), 3)


def load_and_tick(load: Callable[[], Behaviour], runs: int) -> tuple[float, float]:
    def afresh() -> None:
        with Scope().entered():
            load()

    loading = milliseconds(afresh, runs)
    with Scope().entered():
        root = load()
        ticking = milliseconds(root.tick_once, runs)
    assert root.status is Status.SUCCESS
    return loading, ticking


def measure() -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tree.xml"
        for size in SIZES:
            path.write_text(tree_text(size))
            runs = max(1, min(20, 15_000 // size))
            theirs = partial(parse_behaviour_tree_xml, str(path))
            for who, load in (("", partial(load_tree, path)), (", py_trees", theirs)):
                loading, ticking = load_and_tick(load, runs)
                figures[f"load {size} nodes{who} (ms)"] = loading
                figures[f"tick {size} nodes{who} (ms)"] = ticking
            figures[f"check {size} nodes (ms)"] = milliseconds(partial(check, path), runs)
    return figures


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
