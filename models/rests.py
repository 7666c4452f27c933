"""One rest's model from its views, calibrated on views that the fit did not see."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from controllers.colours import COLOURS
from controllers.cues import ASPECTS
from controllers.geometry import Array
from models.belief import Belief
from models.catalogue import STEADY, Catalogue
from models.fitting import View, fit_feature, short, symmetry
from models.network import network
from models.objects import FeatureModel, ObjectModel, Rest

DOUBT = 0.04  # odds of "only a look-alike" that a poor view of the object itself may leave
POOR = 0.93  # the quantile of views that counts as poor
LEAST_ODDS = 0.005  # lower, and anything of about the same size would pass for it
ODD = 8.0  # times the usual odds, from which a view is of another kind
FEWEST_VIEWS, FOLDS = 12, 3
OUTLINE_POINTS = 16


def fit_rests(
    views: Sequence[View], share: float, object_to_rest: Array, points: Array
) -> list[Rest]:
    """One rest or, if it looks quite different from some side, one for each of the two looks."""
    bare = Rest(
        share=share,
        object_to_rest=[short(*row) for row in object_to_rest],
        features={"shape": FeatureModel(detection=1.0)},
        outline=[short(x, y) for x, y in _hull(points[:, :2])],
    )
    rest, odds = _calibrated(bare, views)
    odd = odds > ODD * np.median(odds)
    if odd.sum() < FEWEST_VIEWS:
        return [rest]
    parts = (
        [view for view, is_odd in zip(views, odd, strict=True) if is_odd == side]
        for side in (False, True)
    )
    return [
        _calibrated(
            bare.model_copy(update={"share": round(share * len(part) / len(views), 4)}), part
        )[0]
        for part in parts
    ]


def _calibrated(bare: Rest, views: Sequence[View]) -> tuple[Rest, Array]:
    """A fickle object needs more against it than a plain one does, before it is called unknown.

    Also gives the odds of "only a look-alike" for each view, under a fit that left it out.
    """

    def fitted(some: Sequence[View]) -> Rest:
        features = {kind: fit for kind in ASPECTS if (fit := fit_feature(kind, some))}
        return bare.model_copy(update={"features": features, "lookalike": 1.0})

    odds, errors = np.zeros((2, len(views)))
    for fold in range(FOLDS):
        rest = fitted([view for number, view in enumerate(views) if number % FOLDS != fold])
        catalogue = alone([rest])
        for number in range(fold, len(views), FOLDS):
            belief = believe(views[number], catalogue)
            odds[number] = 1 / max(belief.is_one_of([]), 1e-9) - 1
            errors[number] = pose_of(belief, [rest])[1] - views[number].yaw
    lookalike = float(f"{np.clip(DOUBT / np.quantile(odds, POOR), LEAST_ODDS, 1):.2g}")
    found = {"lookalike": lookalike, "symmetry": symmetry(errors, (1, 2, 4))[0]}
    rest = fitted(views)
    fickle = [c for c in COLOURS if c in rest.features and rest.features[c].detection <= STEADY]
    found["fickle_colours"] = min(sum(bool(view.features[c]) for c in fickle) for view in views)
    return rest.model_copy(update=found), odds


def alone(rests: list[Rest]) -> Catalogue:
    return Catalogue(network([ObjectModel(name="it", rests=rests)]))


def believe(view: View, catalogue: Catalogue) -> Belief:
    shape = view.features["shape"]
    assert shape
    belief = Belief.noticed(catalogue, complex(shape.x, shape.y), view.slant)
    for kind, feature in view.features.items():
        belief = belief.observe(kind, feature)
    return belief


def pose_of(belief: Belief, rests: Sequence[Rest]) -> tuple[complex, float]:
    """The likeliest place and yaw of the rest's frame."""
    places, yaws = belief.modes.peaks()
    best = np.argmax(belief.modes.mass)
    rest = rests[belief.modes.row[best] % len(rests)]
    origin = complex(*rest.features["shape"].offset)
    return places[best] - cmath.rect(1, yaws[best]) * origin, float(yaws[best])


def _hull(points: Array) -> Array:
    """The farthest point in each of some directions."""
    directions = np.linspace(0, 2 * math.pi, OUTLINE_POINTS, endpoint=False)
    farthest = np.argmax(points @ (np.cos(directions), np.sin(directions)), axis=0)
    return points[list(dict.fromkeys(farthest))]
