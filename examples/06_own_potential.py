"""A potential of your own: bring the hand to a distance from a point, from whichever side."""

from dataclasses import dataclass

import numpy as np

from executive import Potential, Track


@dataclass(frozen=True)
class Standoff(Potential):
    """φ = (|σ| - radius)² / 2, which is least anywhere on a sphere round the reference."""

    radius: float = 0.2  # m

    def evaluate(self, value, senses):
        distance = np.linalg.norm(value)
        excess = distance - self.radius
        return excess**2 / 2, excess * value / distance


def create_root(radius: float = 0.2) -> Track:
    return Track("hand position", potential=Standoff(radius=radius), reference=[0.55, 0.2, 0.02])
