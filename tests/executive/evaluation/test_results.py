import json
import shlex

from executive.evaluation.plot import plot_evaluation
from executive.evaluation.report import percent, show
from executive.evaluation.results import Episode, Evaluation
from executive.evaluation.variants import expand

SHARED = {"scene": "a b.toml", "models": None, "main": None, "nodes": (), "time_limit": 300.0}
ODD = r"k=[red]$\x$ 'q'"


def evaluation():
    variants = expand(["t.py"], {"k": ["1", ODD[2:]]}, SHARED | {"parameters": {"j": "$HOME"}})
    found = Evaluation(variants, range(4))
    for episode in [
        Episode("k=1", 0, "SUCCESS", True, sim_seconds=4),
        Episode("k=1", 1, "SUCCESS", False, faults="it fell", sim_seconds=2),
        Episode("k=1", 2, "FAILURE", False, 'stalled 3.5 mm from "bin 1"', "reach", sim_seconds=3),
        Episode("k=1", 3, "FAILURE", False, 'stalled 12 mm from "bin 1"', "reach", sim_seconds=3),
        Episode(ODD, 0, "SUCCESS", True, sim_seconds=5),
        Episode(ODD, 1, "SUCCESS", True, sim_seconds=5),
        Episode(ODD, 2, "ERROR", reason="\x1b[2J:smile: hung"),
    ]:
        found.add(episode)
    return found


def test_the_referee_decides_and_an_error_is_a_failure_without_a_time():
    summary = json.loads(json.dumps(evaluation().summary, allow_nan=False))
    keys = ("episodes", "goal_met", "false_successes", "errors", "mean_sim_seconds")
    assert [[v[key] for key in keys] for v in summary["variants"]] == [
        [4, 1, 1, 0, 3],
        [3, 2, 0, 1, 5],
    ]
    assert not summary["complete"]


def test_only_seeds_that_both_ran_are_compared():
    (found,) = evaluation().summary["comparisons"]
    assert (found["pairs"], found["wins"], found["losses"]) == (3, 1, 0)
    assert found["sim_seconds_difference"] == 1


def test_failures_that_differ_in_a_measurement_are_one_group():
    groups = [(g["node"], g["reason"], g["seeds"]) for g in evaluation().summary["failures"]]
    assert groups[:2] == [("reach", 'stalled … mm from "bin 1"', [2, 3]), (None, "it fell", [1])]


def test_a_command_survives_the_shell():
    words = shlex.split(evaluation().summary["failures"][-1]["commands"][0])
    assert words[:3] == ["searchtrack", "run", "t.py"]
    assert {"a b.toml", "j=$HOME", ODD, "--view"} < set(words)
    assert words[words.index("--seed") + 1] == "2"


def test_a_users_text_stays_text(capsys, tmp_path):
    show(evaluation().summary)
    printed = capsys.readouterr().out
    assert f"{ODD}: 1 × error" in printed and ":smile:" in printed and "\x1b[2J" not in printed
    plot_evaluation(evaluation(), tmp_path / "plot.SVG")
    assert ODD in (tmp_path / "plot.SVG").read_text()


def test_a_rare_failure_is_not_rounded_away():
    assert [percent(r) for r in (1, 0.9995, 0.5, 0.001, 0)] == ["100", "99.95", "50", "0.1", "0"]
