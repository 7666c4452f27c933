"""The control nodes against what BehaviorTree.CPP 4.10 did with 300 random trees."""

import json
from pathlib import Path

TRACES = Path(__file__).parents[2] / "data" / "control-node-traces.jsonl"


def test_every_trace_matches_tick_for_tick(load, log):
    traces = [json.loads(line) for line in TRACES.read_text().splitlines()]
    assert len(traces) == 300
    for trace in traces:
        root = load(trace["xml"])
        for number, expected in enumerate(trace["ticks"]):
            log.ticked, log.halted = [], []
            root.tick_once()
            seen = {"root": root.status.name, "ticked": log.ticked, "halted": sorted(log.halted)}
            assert seen == expected, f"tick {number} of {trace['xml']}"
