import networkx as nx
import numpy as np
import pytest

from controllers.features import Feature
from models.belief import Belief
from models.catalogue import Catalogue
from models.network import Variable, network

TORCH = Variable("O", "torch", 0)
RED = {symbol: Variable(symbol, "torch", 0, "red") for symbol in "pfr"}


def noticed(graph):
    return Belief.noticed(Catalogue(graph), 0.5)


def test_it_has_the_structure_of_figure_3(toys):
    graph = network(toys)
    assert nx.is_directed_acyclic_graph(graph)
    assert [node for node in graph if not graph.in_degree(node)] == [
        TORCH,
        Variable("O", "whisk", 0),
    ]
    assert {(a.symbol, b.symbol) for a, b in graph.edges} == {("O", "p"), ("p", "f"), ("f", "r")}
    affordances = {node.affordance for node in graph.successors(TORCH)}
    assert affordances == {"shape", "red", "green", "black", "grasp 1"}
    assert {node.affordance for node in graph.predecessors(RED["r"])} == {"red", "shape"}


def test_inference_reads_an_objects_prior_from_the_graph(toys):
    graph = network(toys, {"whisk": 2.0})
    graph.nodes[TORCH]["share"] = 6.0
    identity = noticed(graph).identity()
    assert identity["torch"] == pytest.approx(3 * identity["whisk"])


def test_inference_reads_a_states_chance_from_the_graph(toys):
    graph = network(toys)
    graph.nodes[RED["p"]]["chance"] = 0.3
    identity = noticed(graph).observe("red", None).identity()
    assert identity["torch"] / identity["whisk"] == pytest.approx((1 - 0.3) / (1 - 0.9))


def test_cutting_an_edge_takes_the_affordance_away(toys):
    graph = network(toys)
    graph.remove_edge(TORCH, RED["p"])
    belief = noticed(graph)
    assert belief.given(belief.catalogue.rows_of(["torch"])).affords("red") < 0.01


def test_inference_reads_features_and_relations_from_the_graph(toys):
    graph = network(toys[:1])
    sharp = {"deviation": 1e-4, "outliers": 0.0, "view_bias": (0, 0)}
    graph.nodes[RED["f"]]["visual"] = graph.nodes[RED["f"]]["visual"].model_copy(update=sharp)
    graph.nodes[RED["r"]]["offset"] = 0.15 + 0.03j  # 3 cm from the grasp
    belief = noticed(graph).observe("red", Feature(0.4, 0.1, 0.05, 0, 0.1, 0.04))
    x, y, _ = belief.posterior("grasp", np.random.default_rng(0)).T
    assert np.hypot(x - 0.4, y - 0.1) == pytest.approx(0.03, abs=1e-3)
