"""A policy as a state diagram, with the transitions that really happened under it."""

from collections import Counter
from typing import TypeAlias

import numpy as np
import pygraphviz
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patches import Circle, FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.text import Text

from controllers.geometry import Array
from controllers.state import State
from executive.figures.canvas import FAINT, GOAL, GOOD, INK, plain
from models.schema import SchemaModel, Vector

Transitions: TypeAlias = Counter[tuple[Vector, Vector]]

LEGEND = "a ◁ b: a subject to b.  Red ring: SEARCH draws a new goal.  Thick: often taken."
TYPE = 10  # points, in the diagram's own units
SMALLEST = (330, 170)  # points across and down, so that a small diagram is not blown up


def draw_policy(axes: Axes, schema: SchemaModel, transitions: Transitions) -> None:
    """Each state shows its action. In one that the policy lacks it starts over, unless spent."""
    states = list(dict.fromkeys([*schema.policy, *(v for pair in transitions for v in pair)]))
    labels = [(f"[{' '.join(vector)}]", _deed(schema, vector)) for vector in states]
    graph = pygraphviz.AGraph(directed=True, rankdir="LR", nodesep=0.3, ranksep=0.35)
    for number, rows in enumerate(labels):  # Graphviz is given only sizes, and no one's words
        width = 0.2 + 0.62 * TYPE / 72 * max(map(len, rows))
        graph.add_node(number, label="", shape="box", width=width, height=0.5, fixedsize=True)
    for (before, after), times in sorted(transitions.items(), key=lambda item: -item[1]):
        graph.add_edge(states.index(before), states.index(after), weight=times, arrowsize=0.7)
    graph.layout("dot")

    for node, vector, rows in zip(graph.nodes(), states, labels, strict=True):
        size = 72 * np.array([float(node.attr["width"]), float(node.attr["height"])])
        _state(axes, _point(node.attr["pos"]), size, rows, _colour(schema, vector))
        if _draws(schema, vector):
            corner = _point(node.attr["pos"]) + size / 2 - 2
            axes.add_patch(Circle(tuple(corner), 4.5, fc="white", ec=GOAL, lw=1.5, zorder=4))
    for edge in graph.edges():
        _arrow(axes, edge.attr["pos"], int(edge.attr["weight"]) / max(transitions.values()))
    bounds = _point(graph.graph_attr["bb"])[2:]
    margin = np.maximum(8, (SMALLEST - bounds) / 2)
    low, high = -margin, bounds + margin
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    axes.set_axis_off()


def _deed(schema: SchemaModel, vector: Vector) -> str:
    if vector[-1] == State.CONVERGED:
        return "reward"
    if vector not in schema.policy:
        return "retry or give up"
    return " ◁ ".join(plain(name, 16) for name in reversed(schema.policy[vector]))


def _colour(schema: SchemaModel, vector: Vector) -> str:
    return GOOD if vector[-1] == State.CONVERGED else INK if vector in schema.policy else FAINT


def _draws(schema: SchemaModel, vector: Vector) -> bool:
    states = dict(zip(schema.elements, vector, strict=True))
    searches = (n for n in schema.policy.get(vector, ()) if schema.elements[n].kind == "search")
    return any(states[name] != State.TRANSIENT for name in searches)


def _state(axes: Axes, middle: Array, size: Array, rows: tuple[str, str], colour: str) -> None:
    corner, style = tuple(middle - size / 2), "round,pad=0,rounding_size=8"
    axes.add_patch(
        FancyBboxPatch(corner, size[0], size[1], style, fc=(colour, 0.1), ec=colour, lw=1.2)
    )
    for rise, words, weight in zip((7, -7), rows, ("bold", "normal"), strict=True):
        label = _Label(middle[0], middle[1] + rise, words, weight=weight, ha="center", va="center")
        axes.add_artist(label).set_in_layout(False)


def _arrow(axes: Axes, spline: str, share: float) -> None:
    tip, *points = map(_point, spline.removeprefix("e,").split())
    curve = Path(points, [Path.MOVETO] + [Path.CURVE4] * (len(points) - 1))
    axes.add_patch(PathPatch(curve, fill=False, ec="0.35", lw=0.6 + 1.8 * share))
    barb = (tip - points[-1])[::-1] * (0.42, -0.42)
    axes.add_patch(Polygon([tip, points[-1] + barb, points[-1] - barb], color="0.35", lw=0))


def _point(text: str) -> Array:
    return np.array(text.split(","), dtype=float)


class _Label(Text):
    """Text that grows and shrinks with the diagram."""

    def draw(self, renderer: RendererBase) -> None:
        (_, low), (_, high) = self.get_transform().transform([(0, 0), (0, TYPE)])
        self.set_fontsize((high - low) / renderer.points_to_pixels(1))
        super().draw(renderer)
