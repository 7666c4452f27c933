import math

import numpy as np
import pytest
from scipy.special import i0e

from models.modes import bessel, evenly, size_densities


def test_the_bessel_table_agrees_with_scipy():
    values = np.append(0, np.geomspace(1e-6, 1e12, 20_000))
    np.testing.assert_allclose(bessel(values), i0e(values), rtol=2e-6)


@pytest.mark.parametrize(("kind", "splits"), [("red", 1), ("shape", 2), ("green", 4)])
def test_a_symmetry_splits_a_mode_into_equal_turns(believe, kind, splits):
    belief, _ = believe()
    column, torch = belief.catalogue.columns[kind], belief.modes[belief.modes.row == 0]
    after = torch.meet(column, np.array([belief.centre]), np.array([1.0]))
    assert after.mass == pytest.approx(np.full(splits, after.mass.mean()))
    if splits > 1:
        turns = (after.peaks()[1] + column.angle[0] - 1.0) * splits / (2 * math.pi)
        assert sorted(turns.round(6) % splits) == list(range(splits))


@pytest.mark.parametrize("kind", ["red", "shape", "green"])
def test_a_features_density_integrates_to_one(believe, kind):
    belief, grid = believe(("shape", 0.55, 0.05, 0.5))
    modes = belief.modes[belief.modes.row < 2]
    places = (grid.xs[:, None] + 1j * grid.ys).reshape(-1, 1, 1)
    axes = np.exp(1j * np.arange(16) * math.pi / 16)[:, None]
    masses = modes.met(belief.catalogue.columns[kind], places, axes).sum(axis=(0, 1))
    assert masses * 0.05**2 * math.pi / 16 == pytest.approx(modes.mass, rel=1e-3)


def test_the_densities_of_sizes_integrate_to_one(believe):
    edges = np.geomspace(0.005, 0.5, 61) - 0.005
    middles, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
    sizes = np.stack(np.meshgrid(middles, middles, middles), axis=-1).reshape(-1, 3)
    volumes = np.einsum("i,j,k->ijk", widths, widths, widths).ravel()
    column = believe()[0].catalogue.columns["green"]
    for density in size_densities(column, np.arange(5), sizes, 1.0):
        assert volumes @ density == pytest.approx(np.ones(5), abs=0.01)


def test_even_draws_are_within_one_of_their_due():
    rng = np.random.default_rng(0)
    for _ in range(50):
        masses = rng.dirichlet(np.full(12, 0.3))
        counts = np.bincount(evenly(3 * masses, rng, 40), minlength=12)
        assert abs(counts - 40 * masses).max() < 1
