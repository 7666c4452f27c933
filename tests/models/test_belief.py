import math

import numpy as np
import pytest

from controllers.features import Feature
from models.belief import Belief
from models.catalogue import Catalogue
from models.library import Library
from models.network import network

SHAPE, RED, GREEN = ("shape", 0.55, 0.05, 0.5), ("red", 0.66, 0.2, 1.2), ("green", 0.42, 0.1, 2.4)
LOOKS = {
    "nothing": [],
    "an axis": [SHAPE],
    "round in one object and an axis in the other": [RED],
    "a square": [GREEN],
    "a miss": [("blue",)],
    "all three and a miss": [SHAPE, RED, ("blue",), GREEN],
    "an outlier": [SHAPE, RED, ("green", 0.0, 0.6, 0.1)],
    "a colour that neither has": [SHAPE, ("purple", 0.5, 0.1, 0.0)],
    "a miss from the blind side": [SHAPE, ("black",)],
    "a hit that may be from the blind side": [SHAPE, ("black", 0.3, 0.3, 2.0)],
}


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("looks", LOOKS.values(), ids=LOOKS)
def test_evidence_and_posterior_agree_with_a_grid(believe, looks, partial):
    belief, grid = believe(*looks, partial=partial)
    assert belief.log_evidence == pytest.approx(math.log(grid.mass.sum()), abs=1e-3)
    torch, whisk, *others = grid.rows()
    expected = {"torch": torch, "whisk": whisk, "unknown": sum(others)}
    assert belief.identity() == pytest.approx(expected, abs=1e-4)
    blue = belief.catalogue.columns["blue"].detection * belief.trust
    assert belief.affords("blue") == pytest.approx(grid.rows() @ blue, abs=1e-4)

    goal, rng = belief.catalogue.goal("grasp"), np.random.default_rng(0)
    places, angles, _ = grid.show(goal, grid.draw(rng, 12), rng)
    densities = belief.modes.met(goal, places[:, None], np.exp(1j * angles)[:, None]).sum(axis=1)
    expected = grid.expect(*grid.factors(goal, places, angles)).sum(axis=1)
    assert densities == pytest.approx(expected, rel=3e-3, abs=1e-6)


def test_samples_of_a_goal_have_the_grids_moments(believe):
    belief, grid = believe(SHAPE, RED)
    goal = belief.catalogue.goal("grasp")
    mass = grid.mass * goal.detection[:, None, None, None]
    arms = (goal.offset[:, None] * np.exp(1j * grid.yaws))[..., None, None]
    places = grid.xs[:, None] + 1j * grid.ys + arms
    axes = np.exp(2j * (goal.angle[:, None] + grid.yaws))[..., None, None] + 0 * mass
    x, y, theta = belief.posterior("grasp", np.random.default_rng(0), 20_000).T
    for drawn, table in [(x + 1j * y, places), (y**2, places.imag**2), (np.exp(2j * theta), axes)]:
        error = 4 * drawn.std() / len(drawn) ** 0.5
        assert drawn.mean() == pytest.approx(np.average(table, weights=mass), abs=error)


def test_the_order_of_looks_does_not_matter(believe):
    one, other = believe(SHAPE, RED, GREEN)[0], believe(GREEN, RED, SHAPE)[0]
    assert one.log_evidence == pytest.approx(other.log_evidence, abs=1e-4)
    assert one.identity() == pytest.approx(other.identity(), abs=1e-4)


def test_with_no_models_everything_is_unknown():
    belief = Belief.noticed(Catalogue(network([])), 0.5)
    belief = belief.observe("shape", Feature(0.5, 0, 0.05, 0, 0.1, 0.05))
    assert belief.identity() == {"unknown": pytest.approx(1)}
    assert not len(belief.posterior("grasp", np.random.default_rng(0)))


def radio_with(**changes):
    """The bundled catalogue's belief, given the radio's features as its model has them."""
    library = Library()
    belief = Belief.noticed(library.catalogue(), 0.5)
    features = library.object("radio").rests[0].features
    for kind in ("shape", "green", "yellow", "black"):
        (x, y), (z, scale, breadth) = features[kind].offset, features[kind].sizes
        seen = Feature(0.5 + x, y, z, features[kind].angle, scale, breadth)
        belief = belief.observe(*changes.get(kind, lambda f, kind=kind: (kind, f))(seen))
    return belief


def test_the_radios_own_features_are_the_radio():
    assert radio_with().identity()["radio"] > 0.8


def test_one_wrong_colour_on_the_radios_shape_is_none_of_these():
    belief = radio_with(yellow=lambda seen: ("purple", seen)).observe("yellow", None)
    assert belief.identity()["unknown"] > 0.8


def test_a_shape_like_no_model_is_none_of_these():
    belief = Belief.noticed(Library().catalogue(), 0.5)
    belief = belief.observe("shape", Feature(0.5, 0, 0.3, 0, 0.4, 0.33))
    belief = belief.observe("top", Feature(0.5, 0, 0.3, 0, 0.012, 0.005))
    (likeliest, _), (_, next_best), *_ = belief.identity().items()
    assert likeliest == "unknown" and next_best < 0.1


def test_one_outlier_does_not_move_the_grasp():
    rng = np.random.default_rng(0)
    stray = radio_with(black=lambda f: ("black", Feature(0.3, 0.2, f.z, 1.0, f.scale, f.breadth)))
    places = [np.median(b.posterior("grasp", rng), axis=0)[:2] for b in (radio_with(), stray)]
    assert places[1] == pytest.approx(places[0], abs=0.002)


def test_absurd_evidence_leaves_a_proper_belief():
    belief = radio_with()
    for kind in belief.catalogue.columns:
        belief = belief.observe(kind, Feature(40.0, -30.0, 9.0, 0.0, 0.0, 0.0))
    assert sum(belief.identity().values()) == pytest.approx(1)
    assert math.isfinite(belief.log_evidence)
