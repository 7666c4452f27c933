import numpy as np
import pytest
from scipy import stats

from executive.evaluation import rates


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (0, 50), (7, 20), (99, 100), (60, 60)])
def test_wilson_agrees_with_scipy(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert rates.wilson(successes, trials) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(("wins", "losses"), [(8, 0), (3, 9), (5, 5), (400, 460)])
def test_mcnemar_is_a_sign_test(wins, losses):
    assert rates.mcnemar(wins, losses) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def test_no_disagreement_is_no_evidence():
    assert rates.mcnemar(0, 0) == 1
    low, high = rates.paired_difference([(True, True)] * 20)
    assert low == pytest.approx(-high) and high > 0


@pytest.mark.parametrize("cells", [(0.8, 0.12, 0.03, 0.05), (0.3, 0.2, 0.3, 0.2)])
def test_the_paired_interval_covers_the_truth_95_times_in_100(cells):
    kinds = [(True, True), (True, False), (False, True), (False, False)]
    samples = np.random.default_rng(0).choice(4, (1500, 80), p=cells)
    intervals = [rates.paired_difference([kinds[k] for k in sample]) for sample in samples]
    assert 0.93 < np.mean([low <= cells[1] - cells[2] <= high for low, high in intervals]) < 0.98


def test_the_interval_of_a_mean_is_students():
    values = [4.1, 4.9, 3.7, 5.2]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert rates.mean_interval(values) == pytest.approx(tuple(expected))
