"""Arrays and angles. Lengths are metres and angles radians; only users' files hold degrees."""

import math
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Angle = TypeVar("Angle", float, Array)


def wrap(angle: Angle, period: float = 2 * math.pi) -> Angle:
    """The equivalent of `angle` that lies within half a period of zero."""
    return (angle + period / 2) % period - period / 2


def rotation(angle: float) -> Array:
    """The 2 x 2 matrix that turns column vectors anticlockwise."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def bearing(point: Array) -> float:
    """The direction of a point or vector, seen from above."""
    return math.atan2(point[1], point[0])


def length(vector: Array) -> float:
    """The Euclidean norm, without `numpy.linalg.norm`'s overhead on short vectors."""
    return math.sqrt(vector @ vector)
