"""The network compiled into arrays, with one row for each hypothesis about a thing."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from controllers.colours import COLOURS
from controllers.cues import ASPECTS
from controllers.geometry import Array
from models.objects import FeatureModel, GraspModel

if TYPE_CHECKING:
    import networkx as nx

    from models.network import Variable

UNKNOWN = "unknown"
STRANGER = 0.2  # prior chance that a thing resembles no model
DIFFERENCE = (0.1, 0.15)  # chance that a look-alike differs in one respect of form, and of colour
STEADY = 0.75  # chance of detection from which a feature can testify against an object
UNSEEN = 0.004  # chance of detecting a feature that training never did
GOAL_BLUR = (0.003, math.radians(4))  # the precision to which a goal matters

_NEVER = FeatureModel(detection=UNSEEN)


@dataclass(frozen=True)
class Hold:
    """A grasp of one hypothesis, placed relative to its shape."""

    offset: complex
    angle: float
    chance: float
    model: GraspModel
    felt: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Column:
    """One affordance's parameters in every row. Points of the table are complex numbers."""

    detection: Array
    offset: Array
    view_bias: Array
    variance: Array
    order: Array  # of its symmetry; 1 if it is round, when its concentration is 0
    angle: Array
    concentration: Array  # von Mises κ
    outliers: Array
    sizes: Array
    size_deviations: Array
    misfits: Array
    blind_side: Array


class Catalogue:
    """The rows are each object in each rest, then a look-alike of each, then a stranger.

    A look-alike has the same features, any of which may be different. It is what lets one wrong
    mark outweigh a shape that fits.
    """

    def __init__(self, graph: nx.DiGraph[Variable], lookalike: float | None = None) -> None:
        self.graph = graph
        rests = [node for node in graph if node.symbol == "O"]
        self.objects = list(dict.fromkeys(rest.object for rest in rests))
        self.rests = [(rest.object, rest.rest) for rest in rests]
        index = {name: number for number, name in enumerate(self.objects)}
        owners = np.array([index[rest.object] for rest in rests], dtype=int)
        self.resembles = np.concatenate([owners, owners, [len(index)]])
        self.identity = np.concatenate([owners, np.full(len(rests) + 1, len(index))])
        shares = np.array([graph.nodes[rest]["share"] for rest in rests])
        learned = np.array([graph.nodes[rest]["lookalike"] for rest in rests])
        odds = learned if lookalike is None else lookalike
        shares = shares * (1 - STRANGER) / (1 + odds) / (shares.sum() or 1)
        self.prior = np.concatenate([shares, odds * shares, [STRANGER]])
        self.symmetry: list[int] = [graph.nodes[rest]["symmetry"] for rest in rests]
        self.fickle_colours = np.zeros(len(self.prior))
        self.fickle_colours[: len(rests)] = [graph.nodes[rest]["fickle_colours"] for rest in rests]

        visual: dict[str, dict[int, tuple[Any, ...]]] = defaultdict(dict)
        self.holds: list[list[Hold]] = [[] for _ in self.prior]
        for row, rest in enumerate(rests):
            for state in graph.successors(rest):
                feature, relation = (graph.nodes[state._replace(symbol=s)] for s in ("f", "r"))
                placed = relation["offset"], relation["angle"], graph.nodes[state]["chance"]
                if "visual" in feature:
                    visual[state.affordance][row] = (*placed, feature["visual"])
                elif "grasp" in feature:
                    touch = state._replace(
                        symbol="f", affordance=state.affordance.replace("grasp", "touch")
                    )
                    felt = graph.nodes[touch]["felt"] if touch in graph else None
                    self.holds[row].append(Hold(*placed, feature["grasp"], felt))
        self.columns = {kind: _visual(visual[kind], len(rests), kind) for kind in ASPECTS}
        self.pivots = self._pivots()
        self._goals: dict[str, Column] = {}

    def rows_of(self, names: Sequence[str]) -> Array:
        """A mask of the rows that are one of these objects; of any object, given none."""
        wanted = [self.objects.index(name) for name in names] or range(len(self.objects))
        return np.isin(self.identity, wanted)

    def goal(self, kind: str) -> Column:
        """An affordance as a goal: blurred, and for a grasp, each row's best."""
        if kind not in self._goals:
            self._goals[kind] = self._goal(kind)
        return self._goals[kind]

    def _goal(self, kind: str) -> Column:
        size, blur = len(self.prior), np.full(len(self.prior), GOAL_BLUR[1] ** -2)
        if seen := self.columns.get(kind):
            chance = seen.detection * (seen.outliers < 1)
            placed = seen.offset, seen.order, seen.angle, blur * (seen.concentration > 0)
        else:
            best = [(h[0].chance, h[0].offset, h[0].angle) if h else (0, 0j, 0) for h in self.holds]
            chance, offset, angle = map(np.array, zip(*best, strict=True))
            placed = offset, np.full(size, 2), angle, blur
        none, variance = np.zeros(size), np.full(size, GOAL_BLUR[0] ** 2)
        return Column(chance, placed[0], none, variance, *placed[1:], *[none] * 5)

    def _pivots(self) -> Array:
        """What a row's symmetry turns about. If it has any, its surest feature lies there."""
        columns = self.columns.values()
        spread = [np.where(c.detection > 0.5, c.variance, np.inf) for c in columns]
        return np.array([c.offset for c in columns])[np.argmin(spread, 0), range(len(self.prior))]


def _visual(learned: dict[int, tuple[Any, ...]], rests: int, kind: str) -> Column:
    usual = 0.4 if kind in COLOURS else 1.0  # how often a stranger has the feature
    # A colour that a model lacks was never seen, but every thing has every geometric feature.
    entries = [learned.get(row, (0j, 0.0, float(usual == 1), _NEVER)) for row in range(rests)]
    entries = [*entries, *entries, (0j, 0.0, min(usual, 1 - UNSEEN), _NEVER)]
    differs = np.repeat([0.0, DIFFERENCE[kind in COLOURS], 0.0], [len(entries) // 2] * 2 + [1])
    offset, angle, chance, models = zip(*entries, strict=True)

    # A feature that comes and goes is often half seen, so its being amiss tells nothing.
    amiss = differs * (np.array(chance) > STEADY)

    def each(field: str) -> Array:
        return np.array([getattr(model, field) for model in models])

    return Column(
        detection=(np.array(chance) * (1 - differs) + differs * usual).clip(UNSEEN, 1 - UNSEEN),
        offset=np.array(offset),
        view_bias=each("view_bias") @ (1, 1j),
        variance=each("deviation") ** 2,
        order=np.maximum(each("symmetry"), 1),
        angle=np.array(angle),
        concentration=(each("symmetry") > 0) / each("angle_deviation") ** 2,
        outliers=1 - (1 - each("outliers")) * (1 - amiss),
        sizes=each("sizes"),
        size_deviations=each("size_deviations"),
        misfits=1 - (1 - each("misfits")) * (1 - amiss),
        blind_side=each("blind_side") @ (1, 1j) * (differs == 0),
    )
