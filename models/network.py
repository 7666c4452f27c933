"""The paper's Figure 3 as a graph: O → p → f → r, for every object."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import networkx as nx

from models.objects import ObjectModel

ANCHOR = "shape"  # every thing has one, so each other affordance is related to it


class Variable(NamedTuple):
    """`O` is an object in one rest, `p` an affordance's state, `f` its feature, `r` a relation."""

    symbol: Literal["O", "p", "f", "r"]
    object: str
    rest: int
    affordance: str = ""


def network(
    models: Iterable[ObjectModel], odds: Mapping[str, float] | None = None
) -> "nx.DiGraph[Variable]":
    """Each node's attributes are the parameters of its distribution, given its parents.

    `odds` are the objects' prior weights, by default equal.
    """
    graph: nx.DiGraph[Variable] = nx.DiGraph()

    def afford(
        exists: Variable, name: str, chance: float, offset: complex, angle: float, **feature: object
    ) -> None:
        state, place, relation = (exists._replace(symbol=s, affordance=name) for s in "pfr")  # type: ignore[arg-type]
        graph.add_node(state, chance=chance)
        graph.add_node(place, **feature)
        graph.add_node(relation, offset=offset, angle=angle)
        anchor = place._replace(affordance=ANCHOR)
        graph.add_edges_from(
            [(exists, state), (state, place), (place, relation), (anchor, relation)]
        )

    for model in models:
        for index, rest in enumerate(model.rests):
            exists = Variable("O", model.name, index)
            graph.add_node(
                exists,
                share=rest.share * (odds or {}).get(model.name, 1.0),
                symmetry=rest.symmetry,
                lookalike=rest.lookalike,
                fickle_colours=rest.fickle_colours,
            )
            origin = complex(*rest.features[ANCHOR].offset)
            for kind, f in rest.features.items():
                afford(exists, kind, f.detection, complex(*f.offset) - origin, f.angle, visual=f)
            for number, g in enumerate(model.grasps_in(rest), 1):
                offset = complex(*g.offset) - origin
                afford(exists, f"grasp {number}", g.chance, offset, g.angle, grasp=g)
                if g.felt:
                    afford(exists, f"touch {number}", g.chance, offset, g.angle, felt=g.felt)
    return graph
