import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from executive import SearchtrackError, evaluate
from executive.episode import Setup, play

DICE = "trees/dice.py"


def test_one_job_two_jobs_and_this_process_agree(world):
    one, two = (evaluate("grab", episodes=2, seed=5, jobs=jobs).results for jobs in (1, 2))
    assert one == two and [episode.seed for episode in one] == [5, 6]
    here = play(Setup("grab"), 6, world)
    assert (here.sim_seconds, here.goal_met) == (one[1].sim_seconds, one[1].goal_met)


def test_a_crash_a_hang_and_an_exception_each_cost_one_episode(project):
    found = evaluate(DICE, episodes=6, jobs=2, parameters={"wild": True}, patience=4)
    statuses = [episode.status for episode in found.results]
    assert statuses == ["FAILURE", "ERROR", "SUCCESS", "ERROR", "ERROR", "FAILURE"]
    source = Path(DICE).read_text().splitlines()
    for seed, cause, culprit in [
        (1, "Zero", "1 / 0"),
        (3, "Segm", "string_at"),
        (4, "hung", "1000"),
    ]:
        reason = found.results[seed].reason
        assert cause in reason and culprit in source[int(reason.split(":")[1]) - 1]


def test_a_killed_worker_costs_nothing_but_is_reported(project):
    def kill_once(evaluation):
        if evaluation.done == 2:
            (worker,) = [p for p in psutil.Process().children() if "serve" in str(p.cmdline())]
            time.sleep(0.05)  # until it is into the next episode
            worker.kill()

    found = evaluate(DICE, episodes=5, jobs=1, parameters={"pause": 0.3}, watch=kill_once)
    assert [episode.succeeded for episode in found.results] == [False, False, True, True, False]
    assert len(found.mishaps) == 1 and "Killed" in found.mishaps[0]


def test_resuming_repeats_nothing_and_mixes_nothing(project):
    first = evaluate(DICE, episodes=3, jobs=1, out="rows.csv", parameters={"chance": 0.6})
    before = Path("rows.csv").read_text()
    more = evaluate(DICE, episodes=4, jobs=1, out="rows.csv", vary={"chance": [0.6, 0.9]})
    assert more.resumed == 3 and len(more.results) == 8
    assert [replace(e, variant=DICE) for e in more.results[:3]] == first.results
    after = Path("rows.csv").read_text()
    assert after.startswith(before) and len(after.splitlines()) == 1 + 8

    Path("trees/faces.py").write_text("describe = str")  # imported only in mid-run
    with pytest.raises(SearchtrackError, match="another setup"):
        evaluate(DICE, episodes=9, jobs=1, out="rows.csv", parameters={"chance": 0.6})
    assert Path("rows.csv").read_text() == after


def test_an_edit_in_mid_evaluation_stops_it(project):
    def edit(evaluation):
        if evaluation.done == 1:
            Path("trees/faces.py").write_text("describe = repr")

    with pytest.raises(SearchtrackError, match="faces.py changed"):
        evaluate(DICE, episodes=50, jobs=1, watch=edit)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"episodes": 0}, "--episodes"),
        ({"seed": -1}, "--seed"),
        ({"time_limit": float("nan")}, "--time-limit"),
        ({"patience": 0}, "--patience"),
        ({"jobs": 10**6}, "--jobs must"),
        ({"jobs": 1, "scheduler": "127.0.0.1:8786"}, "not both"),
        ({"vary": {"chance": [1, 1]}}, "given twice"),
        ({"vary": {"chance": range(10**9)}}, "100 variants"),
        ({"vary": {"chance": ["0.5", "often"]}}, "chance=often: .*often"),
        ({"send": ["absent.txt"]}, "absent.txt: no such"),
        ({"scene": "absent.toml", "jobs": 1}, "absent.toml: No such"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(project, keywords, message):
    with pytest.raises(SearchtrackError, match=message):
        evaluate(DICE, out="rows.csv", **keywords)
    assert not Path("rows.csv").exists()


def test_an_evaluation_resumes_from_a_file_in_a_folder_that_it_sends(project):
    options = {"jobs": 1, "send": ["trees"], "out": project / "trees/rows.csv"}
    evaluate(DICE, episodes=1, **options)
    assert evaluate(DICE, episodes=2, **options).resumed == 1
