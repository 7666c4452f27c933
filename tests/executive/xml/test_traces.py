"""The control nodes against what BehaviorTree.CPP 4.10 did with 300 random trees."""

import json
from itertools import cycle
from pathlib import Path

import pytest
from py_trees import ports
from py_trees.common import Status

from executive import load_tree

TRACES = Path(__file__).parents[2] / "data" / "control-node-traces.jsonl"
STATUSES = {"R": Status.RUNNING, "S": Status.SUCCESS, "F": Status.FAILURE}


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(ports, "_REGISTRY", {})
    log = {}

    class Scripted(ports.BehaviourWithPorts):
        INPUT_PORTS = {"statuses": ports.PortInformation(str)}
        OUTPUT_PORTS = {}
        letters = None

        def update(self):
            self.letters = self.letters or cycle(self.get_input("statuses"))
            log["ticked"].append(f"{self.name}:{(letter := next(self.letters))}")
            return STATUSES[letter]

        def terminate(self, new_status):
            if new_status is Status.INVALID and self.status is Status.RUNNING:
                log["halted"].append(self.name)

    return log


def test_every_trace_matches_tick_for_tick(log, tmp_path):
    traces = [json.loads(line) for line in TRACES.read_text().splitlines()]
    assert len(traces) == 300
    for trace in traces:
        (tmp_path / "tree.xml").write_text(trace["xml"])
        root = load_tree(tmp_path / "tree.xml")
        for number, expected in enumerate(trace["ticks"]):
            log.update(ticked=[], halted=[])
            root.tick_once()
            seen = {"root": root.status.name, **log, "halted": sorted(log["halted"])}
            assert seen == expected, f"tick {number} of {trace['xml']}"
