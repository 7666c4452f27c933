"""From views of an object on a turntable to the distribution of each of its features."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from controllers.features import Feature
from controllers.geometry import Array, wrap
from models.objects import FeatureModel

FEWEST_HITS = 8  # from which a feature's place is worth fitting
OUTLYING = 4.0  # robust standard deviations
RAREST_OUTLIER = 0.02
CAUTION = 1.25  # on every deviation, for the views and the sensors that training did not have
SUREST = (0.001, math.radians(1), 0.0012)  # least deviations of a place, an angle and a size
SQUARE = 0.005  # m between two sides, below which a view now and then mistakes the longer
STEADY_ANGLE = math.radians(12)  # deviation below which an angle shows a symmetry


@dataclass(frozen=True, eq=False)
class View:
    """What the robot saw, with the turntable's pose."""

    place: complex
    yaw: float
    slant: complex
    features: Mapping[str, Feature | None]
    points: Array  # in the rest's frame


def fit_feature(kind: str, views: Sequence[View]) -> FeatureModel | None:
    """None if it was never seen."""
    hits = [(view, feature) for view in views if (feature := view.features[kind])]
    if not hits:
        return None
    detection = round((len(hits) + 0.25) / (len(views) + 0.5), 4)
    if len(hits) < FEWEST_HITS:
        return FeatureModel(detection=detection)
    seen = np.array([complex(f.x, f.y) - view.place for view, f in hits])
    causes = np.array([(np.exp(1j * view.yaw), view.slant) for view, _ in hits])
    (offset, bias), misses, placed = _regress(causes, seen)
    squarish = np.median([f.scale - f.breadth for _, f in hits]) < SQUARE
    angles = np.array([f.theta - view.yaw for view, f in hits])
    order, angle, wobbles = symmetry(angles, (4,) if squarish else (2, 4))
    aligned = _typical(wobbles, SUREST[1]) if order else placed
    sizes = np.array([(f.z, f.scale, f.breadth) for _, f in hits])
    middle = np.median(sizes, axis=0)
    fits = [_typical(errors, SUREST[2]) for errors in (sizes - middle).T]
    spreads = [
        _deviation(e[fit], SUREST[2]) for e, fit in zip((sizes - middle).T, fits, strict=True)
    ]
    return FeatureModel(
        detection=detection,
        offset=short(offset.real, offset.imag),
        view_bias=short(bias.real, bias.imag),
        deviation=_deviation(misses[placed] / math.sqrt(2), SUREST[0]),
        symmetry=order,
        angle=round(angle, 4),
        angle_deviation=_deviation(wobbles[aligned], SUREST[1]) if order else 1.0,
        outliers=_rate(placed & aligned),
        blind_side=_blind_side(
            [view for view in views if not view.features[kind]]
            + [view for (view, _), good in zip(hits, placed & aligned, strict=True) if not good]
        ),
        sizes=short(*middle),
        size_deviations=short(*spreads),
        misfits=_rate(np.all(fits, axis=0)[placed & aligned]),
    )


def symmetry(angles: Array, orders: Sequence[Any]) -> tuple[Any, float, Array]:
    """The least order at which the angles agree (else 0), their mean, and their errors."""
    for order in orders:
        mean = float(np.angle(np.exp(1j * order * angles).sum())) / order
        errors = wrap(angles - mean, 2 * math.pi / order)
        if np.quantile(abs(errors), 0.9) < 1.64 * STEADY_ANGLE * min(1, 3 / order):
            return order, mean, errors
    return 0, 0.0, angles


def short(*values: float) -> Any:
    """To a tenth of a millimetre, for a file that a person can read."""
    return tuple(round(float(value), 4) for value in values)


def _regress(causes: Array, seen: Array) -> tuple[Array, Array, Array]:
    """Least squares without the outliers. Each miss is that of a fit which left its view out."""
    offsets = seen / causes[:, 0]
    misses = abs(offsets - complex(np.median(offsets.real), np.median(offsets.imag)))
    typical = misses <= np.quantile(misses, 0.6)
    ridge = np.diag([1e-9, 0.05])  # a view bias must be well supported
    for _ in range(4):
        inverse = np.linalg.inv(causes[typical].conj().T @ causes[typical] + ridge)
        weights = inverse @ causes[typical].conj().T @ seen[typical]
        leverage = np.einsum("ij,jk,ik->i", causes, inverse, causes.conj()).real * typical
        misses = abs(seen - causes @ weights) / (1 - leverage)
        typical = misses < OUTLYING * max(np.median(misses) / 1.177, SUREST[0])
    return weights, misses, typical


def _blind_side(views: Sequence[View]) -> tuple[float, float]:
    """Where the camera stood in these views, if that was much the same side of the object."""
    sides = [np.exp(1j * (np.angle(view.slant) - view.yaw)) for view in views]
    mean = sum(sides) / (len(sides) + 1)  # a few views agree by chance
    agreement = abs(mean)
    if len(sides) < FEWEST_HITS / 2 or agreement < 0.6:
        return 0.0, 0.0
    side = mean * min(9.0, (2 - agreement**2) / (1 - agreement**2))
    return round(side.real, 3), round(side.imag, 3)


def _typical(errors: Array, surest: float) -> Array:
    return abs(errors) < OUTLYING * max(float(np.median(abs(errors))) / 0.6745, surest)


def _deviation(errors: Array, surest: float) -> float:
    return round(math.hypot(CAUTION * math.sqrt((errors**2).mean()), surest), 5)


def _rate(typical: Array) -> float:
    return round(max(RAREST_OUTLIER, ((~typical).sum() + 0.5) / (len(typical) + 1)), 4)
