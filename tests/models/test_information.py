import numpy as np
import pytest

from models.belief import Belief
from models.information import Outlook
from models.library import Library

SHAPE, RED = ("shape", 0.55, 0.05, 0.5), ("red", 0.66, 0.2, 1.2)


def brute_force(grid, goal, kind, rng):
    """Terms whose means are H(g), I(g; z | hit) and I(g; z or a miss), each density by the grid."""
    column, identity = grid.catalogue.columns[kind], grid.catalogue.identity
    poses = rows, *_ = grid.draw(rng, 250)
    places, angles, sizes = grid.show(column, poses, rng)
    true, stray = grid.chances(column, places, sizes)
    look, prior = grid.factors(column, places, angles), grid.rows()
    with_look = grid.expect(*look)
    if goal is None:
        same = identity[rows, None] == identity
        with_goal, with_both = same * prior, same * with_look
    else:
        aim = grid.factors(goal, *grid.show(goal, poses, rng)[:2])
        with_goal, with_both = grid.expect(*aim), grid.expect(*map(np.multiply, aim, look))
    alone = (true * with_look + stray * prior).sum(axis=1)
    joint = (true * with_both + stray * with_goal).sum(axis=1)
    found, evidence = column.detection, with_goal.sum(axis=1)
    if_found = np.log(joint / alone * (prior @ found) / (with_goal @ found))
    if_missed = np.log(with_goal @ (1 - found) / (prior @ (1 - found)) / evidence)
    overall = found[rows] * np.log(joint / alone / evidence) + (1 - found[rows]) * if_missed
    return -np.log(evidence), if_found * found[rows] / (prior @ found), overall


@pytest.mark.parametrize(
    ("looks", "goal", "kind"),
    [
        ([], "grasp", "shape"),
        ([SHAPE], "grasp", "red"),
        ([RED, ("blue",)], "grasp", "green"),
        ([SHAPE], "green", "red"),
        ([SHAPE], "identity", "red"),
        ([("green",)], "identity", "blue"),
    ],
)
def test_entropy_and_information_agree_with_a_grid(believe, looks, goal, kind):
    belief, grid = believe(*looks)
    column = None if goal == "identity" else belief.catalogue.goal(goal)
    if column:
        grid.mass = grid.mass * column.detection[:, None, None, None]
    rng = np.random.default_rng(0)
    terms = np.hstack([brute_force(grid, column, kind, rng) for _ in range(8)])
    outlook = Outlook(belief, goal, rng, 8000)
    found = outlook.information(kind)
    errors = 3.5 * terms.std(axis=1) / terms.shape[1] ** 0.5
    misses = abs(terms.mean(axis=1) - (outlook.entropy, found.if_found, found.overall))
    assert (misses < errors).all() and (errors < 0.12).all(), (misses, errors)


def test_the_entropy_of_identity_is_exact(believe):
    belief, _ = believe(SHAPE)
    chances = np.array([*belief.identity().values()])
    entropy = Outlook(belief, "identity", np.random.default_rng(0)).entropy
    assert entropy == pytest.approx(-chances @ np.log(chances), abs=0.005)


def test_a_look_that_seldom_finds_anything_tells_less_than_the_paper_supposes(believe):
    belief, _ = believe()
    found = Outlook(belief, "grasp", np.random.default_rng(0)).weigh(["blue", "purple"])
    assert found["blue"].if_found > 1.2 * found["blue"].overall > 0.5
    assert found["purple"].overall == pytest.approx(0, abs=1e-6)


def test_looks_weighed_together_are_as_they_are_alone(believe):
    outlook = Outlook(believe(SHAPE)[0], "grasp", np.random.default_rng(0))
    for kind, found in outlook.weigh([*outlook.belief.catalogue.columns]).items():
        assert vars(found) == pytest.approx(vars(outlook.information(kind)))
    assert outlook.weigh([]) == {}


@pytest.mark.parametrize("goal", ["grasp", "identity", "shape"])
def test_a_partly_hidden_thing_gives_finite_answers_and_less_information(goal):
    catalogue, rng, kinds = Library().catalogue(), np.random.default_rng(0), ["top", "green"]
    whole, hidden = (
        Outlook(Belief.noticed(catalogue, 0.5, 0.4j, partial), goal, rng).weigh(kinds)
        for partial in (False, True)
    )
    assert all(0 < hidden[kind].overall < whole[kind].overall for kind in kinds)


def test_the_first_look_at_the_radio_is_ranked_by_its_model_and_not_by_the_seed():
    catalogue, kinds = Library().catalogue(), ["shape", "green", "black", "yellow"]
    belief = Belief.noticed(catalogue, 0.5, -0.5).given(catalogue.rows_of(["radio"]))

    def leads(seed, samples=None):
        found = Outlook(belief, "grasp", np.random.default_rng(seed), samples).weigh(kinds)
        nats = np.array([found[kind].if_found for kind in kinds])
        return nats - nats.mean()

    errors = np.array([leads(seed) for seed in range(20)]) - leads(99, 8000)
    assert np.sqrt((errors**2).mean()) < 0.06  # of about ten nats
