"""Potential functions φ over a signal's value."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from controllers.geometry import Array
from controllers.robot import ARM
from controllers.senses import Senses


@dataclass(frozen=True)
class Potential(ABC):
    """A non-negative function that a controller descends. Subclass it as a frozen dataclass.

    Convergence is judged on sqrt(2φ), which for a quadratic is the distance left.
    """

    gain: float = 8.0  # 1/s: the signal is asked to move at -gain times the gradient
    bounded: ClassVar[bool] = True  # its minimum is zero, so that stopping short is a stall
    isolated: ClassVar[bool] = False  # its minimum is a point, so it needs the whole signal
    domain: ClassVar[str | None] = None  # the `Signal.layout` that it needs, if any

    @abstractmethod
    def evaluate(self, value: Array, senses: Senses) -> tuple[float, Array]:
        """φ and its gradient with respect to the signal."""


@dataclass(frozen=True)
class Quadratic(Potential):
    """φ = |σ|² / 2, where the signal σ is measured from its reference."""

    isolated = True

    def evaluate(self, value: Array, senses: Senses) -> tuple[float, Array]:
        return float(value @ value) / 2, value


@dataclass(frozen=True)
class JointRange(Potential):
    """φ = Σ ((q - middle) / half range)² / 2 over the arm, which keeps it from its limits."""

    bounded = False
    domain = "joints"

    def evaluate(self, value: Array, senses: Senses) -> tuple[float, Array]:
        lower, upper = senses.body.lower[ARM], senses.body.upper[ARM]
        half_range = (upper - lower) / 2
        share = (senses.reading.positions[ARM] - lower) / half_range - 1
        return float(share @ share) / 2, share / half_range


@dataclass(frozen=True)
class Manipulability(Potential):
    """φ = log(1 + 1 / det(J Jᵀ)) / 2 for the hand's Jacobian J, which shuns singularities."""

    gain: float = 1.0
    bounded = False
    domain = "joints"

    def evaluate(self, value: Array, senses: Senses) -> tuple[float, Array]:
        jacobian = senses.hand[1][:, ARM]
        square = jacobian @ jacobian.T + 1e-9 * np.eye(6)
        volume = float(np.linalg.det(square))
        # Joint i turns every later column with it, and moves the hand under every earlier one.
        linear, angular = jacobian[:3].T, jacobian[3:].T
        later = np.triu(np.ones((len(linear),) * 2, dtype=bool))[:, :, None]
        turned = np.cross(angular[:, None], linear[None])
        hessian = np.concatenate(
            [
                np.where(later, turned, turned.transpose(1, 0, 2)),
                later * np.cross(angular[:, None], angular[None]),
            ],
            axis=2,
        )
        growth = np.einsum("ijk,kj->i", hessian, np.linalg.solve(square, jacobian))
        return float(np.log1p(1 / volume)) / 2, -growth / (1 + volume)


@dataclass(frozen=True)
class Clearance(Potential):
    """φ = max(0, margin - height above the table)² / 2. It asks nothing of a hand that is clear."""

    margin: float = 0.05  # m
    domain = "place"

    def evaluate(self, value: Array, senses: Senses) -> tuple[float, Array]:
        shortfall = max(0.0, self.margin + senses.body.table_height - senses.hand_position[2])
        gradient = np.zeros_like(value)
        gradient[2] = -shortfall
        return shortfall**2 / 2, gradient


POTENTIALS: dict[str, Potential] = {
    "quadratic": Quadratic(),
    "joint range": JointRange(),
    "manipulability": Manipulability(),
    "clearance": Clearance(),
}
