import math
import operator
import os

from executive.evaluation.crew import CAREER
from executive.evaluation.pool import spread


def test_each_item_gets_its_value_or_its_error():
    found = {o.item: (o.value, o.error) for o in spread(math.sqrt, [4, -1, 9], jobs=2)}
    assert found[4] == (2, None) and found[9] == (3, None)
    assert found[-1][1].startswith("ValueError")


def test_workers_use_one_blas_thread():
    assert [outcome.value for outcome in spread(os.getenv, ["OPENBLAS_NUM_THREADS"])] == ["1"]


def test_a_call_that_always_kills_its_process_is_given_up():
    (outcome,) = spread(os._exit, [7])
    assert outcome.error == "the process died (exit status 7)"


def test_a_process_is_reused_but_not_for_ever():
    outcomes = spread(operator.call, [os.getpid] * (CAREER + 1), jobs=1)
    assert len({outcome.value for outcome in outcomes}) == 2
