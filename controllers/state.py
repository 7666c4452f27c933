"""The paper's four-valued state p, read from a controller's error dynamics."""

import math
from enum import StrEnum

FILTER_TIME = 0.06  # s, of the low-pass filter on the potential's rate of change
QUIET = 10.0  # tolerances per second, below which the potential is steady
HYSTERESIS = 2.5  # tolerances that a converged controller must stray before it is transient
HEADWAY_TIME = 0.15  # s, of the filter on headway, which averages out the jitter of a contact
LEAST_HEADWAY = 0.1  # share of the motion asked for, below which the effector is stuck
STALL_TIME = 0.3  # s of being stuck, short of the reference, before the controller gives up
SETTLE_TIME = 0.3  # s before a potential with no known minimum can be called steady
FUTILE_TIME = 2.5  # s without getting nearer to a fixed reference, as when bouncing off a contact
GRACE_TIME = 0.15  # s for which a stimulus may flicker off


class State(StrEnum):
    UNKNOWN = "X"
    NO_REFERENCE = "-"
    TRANSIENT = "0"
    CONVERGED = "1"


class Monitor:
    """Judges a potential, one sample per tick. Distances are in tolerances: 1 is just good enough.

    A potential that has no known minimum (`bounded=False`) is converged wherever it is steady.
    One whose reference can move (`moving=True`) may trail it for ever.
    """

    def __init__(self, period: float, bounded: bool = True, moving: bool = False) -> None:
        self.state = State.UNKNOWN
        self._period = period
        self._bounded = bounded
        self._distance: float | None = None
        self._rate = self._age = self._still = self._missing = 0.0
        self._headway = 1.0
        self._moving, self._nearest, self._nearest_age = moving, math.inf, 0.0

    def observe(self, distance: float, headway: float, provisional: bool = False) -> State:
        """Take in the distance left, and the share of the last tick's wish that was achieved."""
        self._headway += (headway - self._headway) * (1 - math.exp(-self._period / HEADWAY_TIME))
        first = self._distance is None
        if self._distance is not None:
            rate = (distance - self._distance) / self._period
            self._rate += (rate - self._rate) * (1 - math.exp(-self._period / FILTER_TIME))
        self._distance, self._missing = distance, 0.0
        self._age += self._period

        slack = HYSTERESIS if self.state is State.CONVERGED else 1.0
        steady = not first and abs(self._rate) < QUIET * slack
        if self._bounded:
            converged = distance < slack and (steady or self.state is State.CONVERGED)
        else:
            converged = steady and self._age > SETTLE_TIME
        stuck = self._bounded and distance >= slack and self._headway < LEAST_HEADWAY
        self._still = self._still + self._period if stuck else 0.0
        if distance < max(self._nearest - 1, slack) or self._moving or not self._bounded:
            self._nearest, self._nearest_age = distance, self._age
        stalled = self._still > STALL_TIME or self._age - self._nearest_age > FUTILE_TIME

        if converged and not provisional:
            self.state = State.CONVERGED
        else:
            self.state = State.NO_REFERENCE if stalled else State.TRANSIENT
        return self.state

    def miss(self) -> State:
        """Take in a tick without the stimulus. A flicker is transient, and never converged."""
        self._missing += self._period
        if self._distance is None or self._missing > GRACE_TIME:
            self.state, self._distance, self._rate = State.NO_REFERENCE, None, 0.0
        elif self.state is State.CONVERGED:
            self.state = State.TRANSIENT
        return self.state
