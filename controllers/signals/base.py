"""What every feedback signal σ provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from controllers.errors import SearchtrackError
from controllers.geometry import Array
from controllers.senses import Senses


@dataclass(frozen=True, eq=False)
class Measurement:
    value: Array  # the signal less its reference
    jacobian: Array  # of `value`, over the whole joint vector
    provisional: bool = False  # good enough to move by, but not to converge on
    speed: float | None = None  # a lower limit than the signal's own, for this tick


@dataclass(frozen=True)
class Absent:
    """The stimulus is not there."""

    reason: str


@dataclass(frozen=True)
class Signal(ABC):
    """Something measured that joints can change. Subclass it as a frozen dataclass."""

    environmental: ClassVar[bool]  # it comes from the world, and not from the robot itself
    effector: ClassVar[str]  # the joints that it is usually given
    tolerance: ClassVar[float]  # the error that counts as none
    speed: ClassVar[float]  # the fastest that it should be changed, per second
    unit: ClassVar[tuple[str, float]] = ("mm", 1000.0)  # for messages: a name and a factor
    layout: ClassVar[str | None] = None  # "joints" (the arm's) or "place" (x, y, z come first)
    settable: ClassVar[bool] = True  # whether it can be given a reference

    def aim(self, senses: Senses, reference: Any) -> Any:
        """Fix the reference as a controller starts, given the user's, which may be None."""
        return reference

    @abstractmethod
    def measure(self, senses: Senses, reference: Any) -> Measurement | Absent:
        """The signal now, relative to what `aim` returned."""

    def describe(self, distance: float) -> str:
        return f"{distance * self.unit[1]:.1f} {self.unit[0]}"


def numbers(reference: Any, counts: tuple[int, ...], meaning: str) -> Array:
    """A user's reference as an array, refused unless it has one of the given lengths."""
    values = np.atleast_1d(np.asarray(reference, dtype=float))
    if len(values) not in counts or not np.isfinite(values).all():
        raise SearchtrackError(f"the reference must be {meaning}, not {reference!r}")
    return values


def selector(senses: Senses, joints: slice | int) -> Array:
    """The Jacobian of some joints' own positions."""
    return np.atleast_2d(np.eye(len(senses.body.joints))[joints])
