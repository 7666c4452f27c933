"""What a planner hands to the schema that it runs: what to attend to, and where to search."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from controllers.blobs import Blob
from controllers.geometry import Array


@dataclass(frozen=True, eq=False)
class Guide:
    """It holds for every SEARCH and TRACK below the planner, and only while that is ticked."""

    wanted: Callable[[Blob], bool] = lambda blob: True  # the things that vision may attend to
    focus: Blob | None = None  # an earlier view of the thing, so that the fovea can start on it
    # By space: samples of the posterior, which replace the learned distribution and get used up.
    goals: dict[str, Array] = field(default_factory=dict)
    parent: Any = None  # what a grasp's or a setdown's goals are relative to
    obstacles: Array = field(default_factory=lambda: np.empty((0, 3)))


UNGUIDED = Guide()
