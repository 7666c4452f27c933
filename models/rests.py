"""One rest's model from its views, calibrated on views that the fit did not see."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from controllers.cues import ASPECTS
from controllers.geometry import Array
from models.belief import Belief
from models.catalogue import Catalogue
from models.fitting import View, fit_feature, short, symmetry
from models.network import network
from models.objects import ObjectModel, Rest

DOUBT = 0.04  # odds of "only a look-alike" that a poor view of the object itself may leave
POOR = 0.93  # the quantile of views that counts as poor
LEAST_ODDS = 0.005  # lower, and anything of about the same size would pass for it
OUTLINE_POINTS = 16


def fit_rest(views: Sequence[View], share: float, object_to_rest: Array, points: Array) -> Rest:
    """A fickle object thus needs more against it than a plain one, before it is called unknown."""

    def fitted(some: Sequence[View]) -> Rest:
        return Rest(
            share=share,
            object_to_rest=[short(*row) for row in object_to_rest],
            lookalike=1.0,
            features={kind: fit for kind in ASPECTS if (fit := fit_feature(kind, some))},
            outline=[short(x, y) for x, y in _hull(points[:, :2])],
        )

    odds, errors = [], []
    for fold in range(3):
        rest = fitted([view for number, view in enumerate(views) if number % 3 != fold])
        catalogue = alone(rest)
        for view in views[fold::3]:
            belief = believe(view, catalogue)
            odds.append(1 / max(belief.is_one_of([]), 1e-9) - 1)
            errors.append(pose_of(belief, rest)[1] - view.yaw)
    lookalike = float(f"{np.clip(DOUBT / np.quantile(odds, POOR), LEAST_ODDS, 1):.2g}")
    order = symmetry(np.array(errors), (1, 2, 4))[0]
    return fitted(views).model_copy(update={"lookalike": lookalike, "symmetry": order})


def alone(rest: Rest) -> Catalogue:
    return Catalogue(network([ObjectModel(name="it", rests=[rest])]))


def believe(view: View, catalogue: Catalogue) -> Belief:
    shape = view.features["shape"]
    assert shape
    belief = Belief.noticed(catalogue, complex(shape.x, shape.y), view.slant)
    for kind, feature in view.features.items():
        belief = belief.observe(kind, feature)
    return belief


def pose_of(belief: Belief, rest: Rest) -> tuple[complex, float]:
    """The likeliest place and yaw of the rest's frame."""
    places, yaws = belief.modes.peaks()
    best = np.argmax(belief.modes.mass)
    origin = complex(*rest.features["shape"].offset)
    return places[best] - cmath.rect(1, yaws[best]) * origin, float(yaws[best])


def _hull(points: Array) -> Array:
    """The farthest point in each of some directions."""
    directions = np.linspace(0, 2 * math.pi, OUTLINE_POINTS, endpoint=False)
    farthest = np.argmax(points @ (np.cos(directions), np.sin(directions)), axis=0)
    return points[list(dict.fromkeys(farthest))]
