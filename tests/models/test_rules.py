from itertools import product

import numpy as np
import pytest

from executive.nodes.schema import Schema
from executive.training.context import schema, search, track
from models.library import Library
from models.rules import minimise
from models.schema import SchemaModel

ELEMENTS = {
    "gaze": search("gaze"),
    "see": track("shape"),
    "close": search("opening"),
    "touch": schema("touch"),
    "press": track("grip force"),
}


def random_schema(rng):
    names = [*ELEMENTS][-rng.integers(1, 6) :]
    actions = [rng.permutation(names)[: rng.integers(1, 4)].tolist() for _ in range(5)]
    states = ["X" * len(names)]
    for _ in range(rng.integers(25)):
        running = actions[rng.integers(5)] if rng.random() < 0.7 else names
        choices = "-01" if running is not names else "X-01"
        states.append("".join(rng.choice([*choices]) if n in running else "X" for n in names))
    policy = {state: actions[rng.integers(5)] for state in states}
    return SchemaModel(name="random", elements={n: ELEMENTS[n] for n in names}, policy=policy)


def check(model):
    """Gives the number of states that can arise and were never met."""
    node, unmet = Schema(model), 0
    for states in product("X-01", repeat=len(model.elements)):
        node.vector = vector = "".join(states)
        running = {name for name, state in zip(model.elements, vector, strict=True) if state != "X"}
        chosen = [tuple(node.members[guard]) for guard in node.enabled()]
        if vector in model.policy:
            assert chosen == [model.policy[vector]], vector
        elif running in map(set, model.policy.values()):
            assert chosen == [model.policy["X" * len(vector)]], vector
            unmet += 1
        else:  # no action runs just these elements, so the state cannot arise
            assert chosen and set(chosen) <= set(model.policy.values()), vector
    return unmet


def test_the_compiled_tree_takes_a_random_policys_action_in_every_state():
    rng = np.random.default_rng(0)
    assert sum(check(random_schema(rng)) for _ in range(120)) > 500


@pytest.mark.parametrize("name", Library().files("schemas"))
def test_so_does_each_bundled_schema(name):
    check(Library().schema(name))


def test_figure_1_needs_one_rule_about_one_element():
    both, alone = ("press", "close"), ("press",)
    policy = {"XX": both, "0-": both, "1-": both, "--": both, "X-": both, "X0": alone}
    policy |= {search + state: alone for search in "-01" for state in "01"} | {"X1": alone}
    elements = {name: ELEMENTS[name] for name in ("close", "press")}
    (rule,) = minimise(SchemaModel(name="figure", elements=elements, policy=policy))
    assert (rule.action, rule.wording([*elements])) == (alone, "when press is 0/1")
