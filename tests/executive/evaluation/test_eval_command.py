import json
import signal
import time
from pathlib import Path

import psutil

EVAL = ("searchtrack", "eval", "trees/dice.py", "--jobs", "1")


def test_json_is_alone_on_stdout_and_the_gate_holds_each_variant(project, start):
    sweep = ("--set", "chance=0.9", "--set", "chance=0.5", "--min-success", "0.8")
    process = start(*EVAL, "--episodes", "5", *sweep, "--json")
    out, err = process.communicate()
    assert [variant["goal_met"] for variant in json.loads(out)["variants"]] == [4, 2]
    assert process.returncode == 1
    assert "chance=0.5: 2 of 5 is below 0.8" in err and "chance=0.9" not in err


def test_a_tree_that_always_raises_is_bad_input(project, start):
    Path("trees/faces.py").write_text("describe = None")
    process = start(*EVAL, "--episodes", "2")
    _, err = process.communicate()
    assert process.returncode == 2 and "not callable" in err and "Traceback" not in err


def test_ctrl_c_leaves_no_worker_and_loses_no_episode(project, start):
    command = (*EVAL, "--episodes", "12", "--set", "pause=0.2", "--out", "rows.jsonl", "--json")
    process, rows = start(*command), Path("rows.jsonl")
    while process.poll() is None and not (rows.exists() and rows.read_text().count("\n") > 1):
        time.sleep(0.02)
    workers = psutil.Process(process.pid).children()
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert process.returncode == 130 and "Traceback" not in err
    assert not json.loads(out)["complete"]
    assert workers and not any(worker.is_running() for worker in workers)

    summary = json.loads(start(*command).communicate()[0])
    assert summary["complete"] and 2 <= summary["resumed"] < 12
    assert sorted(json.loads(row)["seed"] for row in rows.read_text().splitlines()) == [*range(12)]
