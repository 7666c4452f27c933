"""Learned objects, as the paper's Figure 4 has the radio: affordances in space."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from controllers.colours import COLOURS
from controllers.geometry import Array, rotation
from executive.figures.canvas import GOAL, INK, PAINTS, picture, plain
from models.objects import FeatureModel, GraspModel, ObjectModel, Rest, worth_tracking

COLUMNS, MOST_OBJECTS = 4, 40
RESTS_SHOWN = 3  # of an object that has the picture to itself
CLEARANCE = 0.02  # m from an object's top to the palm that is drawn over it
MARKERS = "^Ds*P"  # for the geometric features that are only a place


def plot_objects(models: Sequence[ObjectModel], path: Path) -> None:
    each = RESTS_SHOWN if len(models) == 1 else 1
    shown = [(m, n) for m in models[:MOST_OBJECTS] for n in range(min(each, len(m.rests)))]
    columns, rows = min(len(shown), COLUMNS), math.ceil(len(shown) / COLUMNS)
    side = 3.6 if len(models) > 1 else 4.6
    with picture(path, max(side * columns, 7), 0.85 * side * rows + 0.8) as figure:
        markers: dict[str, str] = {}
        for place, (model, number) in enumerate(shown, 1):
            axes = figure.add_subplot(rows, columns, place, projection="3d", computed_zorder=False)
            _rest(axes, model.rests[number], markers)
            which = f", rest {number + 1} of {len(model.rests)}"
            axes.set_title(plain(model.name, 28) + which, loc="center")
        some = f": the first {MOST_OBJECTS} of {len(models)}" if len(models) > MOST_OBJECTS else ""
        figure.suptitle(f"Learned affordances (mm){some}")
        keys = [
            Line2D([], [], color=GOAL, linewidth=3, label="best grasp"),
            Line2D([], [], color=GOAL, alpha=0.4, label="other grasps"),
            Line2D([], [], color=PAINTS["shape"], label="shape"),
            Patch(facecolor="white", edgecolor="0.3", label="a colour"),
            *(Line2D([], [], color=INK, marker=m, ls="", label=k) for k, m in markers.items()),
        ]
        figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), columnspacing=1)


def _rest(axes: Axes3D, rest: Rest, markers: dict[str, str]) -> None:
    shape = rest.features["shape"]
    frame = 1000 * np.eye(3)  # to millimetres along the shape's own axes
    frame[:2, :2] = 1000 * rotation(shape.angle)
    lid = _rim(shape) @ frame
    base = lid * (1, 1, 0)
    if len(rest.outline) > 2:
        _sheet(axes, np.pad(rest.outline, ((0, 0), (0, 1))) @ frame, "0.88", "0.88")
    for line in (lid, base, *np.stack([lid, base], axis=1)[: -1 : max(1, len(lid) // 4)]):
        axes.plot(*line.T, color=PAINTS["shape"], linewidth=1, zorder=3)
    tracked = {k: f for k, f in rest.features.items() if k != "shape" and worth_tracking(f)}
    for kind, feature in sorted(tracked.items(), key=lambda item: _layer(item[1])):
        if kind in COLOURS:
            _sheet(axes, _rim(feature) @ frame, PAINTS[kind], "0.3")
        else:
            marker = markers.setdefault(kind, MARKERS[len(markers) % len(MARKERS)])
            place = np.array([*feature.offset, feature.sizes[0]]) @ frame
            axes.plot(*place, marker, color=INK, mec="white", mew=0.5, ms=6, zorder=4)
    palm = shape.sizes[0] + CLEARANCE
    hands = [_hand(grasp, palm) @ frame for grasp in rest.grasps]
    for rank, hand in enumerate(hands):
        width, alpha = (1.2, 0.4) if rank else (3, 1)
        axes.plot(*hand.T, color=GOAL, linewidth=width, alpha=alpha, zorder=5)

    points = np.concatenate([lid, base, *hands])
    low, high = points.min(axis=0) - (10, 10, 0), points.max(axis=0) + 10
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), zlim=(low[2], high[2]))
    axes.set_box_aspect(high - low, zoom=0.92)
    axes.view_init(elev=32, azim=-62)
    axes.locator_params(nbins=3)
    axes.tick_params(labelsize=7, pad=-1, colors="0.45")
    axes.grid(False)


def _layer(feature: FeatureModel) -> float:
    """Patches are drawn from the lowest up, and a small one over a large one that is level."""
    height, scale, breadth = feature.sizes
    return height - math.sqrt(abs(scale * breadth)) / 10


def _rim(feature: FeatureModel) -> Array:
    """A closed line round a feature, at its height: a rectangle, or a circle if it has no axis."""
    height, scale, breadth = feature.sizes
    if feature.symmetry:
        corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) * (scale, breadth) / 2
    else:
        turns = np.linspace(0, 2 * math.pi, 33)
        corners = np.column_stack([np.cos(turns), np.sin(turns)]) * breadth / 2
    flat = corners @ rotation(feature.angle).T + feature.offset
    return np.column_stack([flat, np.full(len(flat), height)])


def _hand(grasp: GraspModel, palm: float) -> Array:
    """From one fingertip to the other."""
    across = rotation(grasp.angle) @ (0, grasp.width / 2)
    flat = np.outer((-1, -1, 1, 1), across) + grasp.offset
    return np.column_stack([flat, (grasp.height, palm, palm, grasp.height)])


def _sheet(axes: Axes3D, rim: Array, face: str, edge: str) -> None:
    sheet = Poly3DCollection([rim], facecolor=face, edgecolor=edge, linewidth=0.5, alpha=0.9)
    axes.add_collection3d(sheet)
