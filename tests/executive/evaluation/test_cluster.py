import subprocess

import pytest

from executive import SearchtrackError, evaluate

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def test_a_cluster_that_loses_a_worker_agrees_with_one_job(project, start, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    quietly = {"cwd": elsewhere, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    file = elsewhere / "scheduler.json"
    start("dask", "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", file, **quietly)
    joining = ("--scheduler-file", file, "--no-nanny", "--nthreads", "1", "--local-directory", ".")
    workers = [start("dask", "worker", *LOOPBACK, *joining, **quietly) for _ in range(2)]
    with distributed.Client(scheduler_file=str(file), timeout=60, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        address = client.scheduler.address

    parameters = {"pause": 0.05, "wild": True}
    keywords = {"episodes": 12, "seed": 11, "parameters": parameters}
    expected = evaluate("trees/dice.py", jobs=1, **keywords).results
    assert {episode.status for episode in expected} == {"SUCCESS", "FAILURE", "ERROR"}

    def sabotage(evaluation):
        if evaluation.done == 0:
            (project / "trees").rename(project / "out of reach")
        if evaluation.done == 4:
            workers[0].kill()

    found = evaluate("trees/dice.py", scheduler=address, watch=sabotage, **keywords)
    assert found.results == expected
    assert any("is gone" in mishap for mishap in found.mishaps)
    assert len(list(elsewhere.rglob("dice.py"))) <= 1  # only the killed worker left its copy


def test_an_address_that_is_none_is_bad_input(project):
    with pytest.raises(SearchtrackError, match="cluster at nonsense://"):
        evaluate("trees/dice.py", episodes=1, scheduler="nonsense://127.0.0.1:1")
