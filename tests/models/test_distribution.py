import numpy as np
import pytest

from controllers.senses import Senses
from controllers.spaces import SPACES
from models.distribution import LEAST_UNIFORM, SearchDistribution
from models.searcher import Searcher

GRAIN = (0.02, 0.02)
MEANS, WEIGHTS = np.array([(0.3, -0.3), (0.5, 0.3), (0.7, 0.0)]), [0.5, 0.3, 0.2]


def test_with_no_outcomes_it_is_uniform():
    assert SearchDistribution.fit([], GRAIN) == SearchDistribution(uniform=1, modes=())


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_number_of_modes_and_each_ones_parameters_are_recovered(count):
    rng, weights = np.random.default_rng(count), np.divide(WEIGHTS[:count], sum(WEIGHTS[:count]))
    outcomes = rng.normal(MEANS[rng.choice(count, 600, p=weights)], (0.02, 0.04))
    modes = sorted(SearchDistribution.fit(outcomes, GRAIN).modes, key=lambda mode: mode.mean)
    assert [mode.weight for mode in modes] == pytest.approx(weights, abs=0.05)
    np.testing.assert_allclose([mode.mean for mode in modes], MEANS[:count], atol=0.01)
    np.testing.assert_allclose([m.deviation for m in modes], [(0.02, 0.04)] * count, rtol=0.2)


def test_uniform_mass_falls_with_experience_but_never_away():
    fits = [SearchDistribution.fit([MEANS[0]] * count, GRAIN) for count in (1, 5, 20, 500)]
    shares = [fit.uniform for fit in fits]
    assert shares == sorted(set(shares), reverse=True) and shares[-1] == LEAST_UNIFORM
    assert [mode.deviation for mode in fits[-1].modes] == [(0.01, 0.01)]


def test_samples_follow_the_modes():
    fit = SearchDistribution.fit([MEANS[0]] * 30 + [MEANS[1]] * 10, GRAIN)
    samples = fit.sample_modes(np.random.default_rng(0), 4000)
    first = samples[samples[:, 1] < 0]
    assert len(first) / 4000 == pytest.approx(0.75, abs=0.03)
    assert [*first.mean(0), *first.std(0)] == pytest.approx([*MEANS[0], 0.01, 0.01], abs=0.001)


def test_a_search_goes_to_the_mode_and_keeps_mass_everywhere_else(world, scene):
    senses, space = Senses(world.reset(scene()).robot), SPACES["gaze"]
    fit = SearchDistribution.fit([MEANS[0]] * 200, space.grain)
    searcher = Searcher(space, fit, senses, np.random.default_rng(0))
    assert searcher.start()
    assert space.covers(searcher.goal, MEANS[:1], senses).all()
    for place in MEANS[1:]:
        assert searcher.weights @ space.covers(place, searcher.samples, senses) > 0
    far = np.linalg.norm(searcher.samples - MEANS[0], axis=1) > 0.25
    assert searcher.weights @ far / searcher.weights.sum() == pytest.approx(0.09, abs=0.025)
