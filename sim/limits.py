"""The record of joints that were told to pass their limits, or did."""

import numpy as np

from controllers.geometry import Array
from controllers.robot import Body

OVERSHOOT = 0.001  # rad past a position limit that is put down to the physics' solver
OVERSPEED = 1.01  # share of a speed limit, likewise
ROUNDING = 1e-6


class Limits:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._found: dict[tuple[str, str], str] = {}
        self._middle, self._half = (body.upper + body.lower) / 2, (body.upper - body.lower) / 2

    @property
    def violations(self) -> list[str]:
        """The first of each kind at each joint."""
        return list(self._found.values())

    def admit(self, velocities: Array, positions: Array, time: float) -> Array:
        """The command as the motors may have it: within the limits, and a halt if not finite."""
        body = self._body
        most = np.minimum(np.maximum((body.upper - positions) / body.period, 0), body.speed)
        least = np.maximum(np.minimum((body.lower - positions) / body.period, 0), -body.speed)
        admitted = np.minimum(np.maximum(velocities, least), most)
        excess = abs(velocities - admitted)
        if excess.max() <= ROUNDING:  # NaN fails this too
            return admitted
        finite, too_fast = np.isfinite(velocities), abs(velocities) > body.speed + ROUNDING
        self._note(~finite, "was sent a command that is not a finite number", time)
        self._note(finite & too_fast, "was told to pass its speed limit", time)
        self._note(~too_fast & (excess > ROUNDING), "was told to pass its position limit", time)
        return admitted if finite.all() else np.zeros_like(admitted)

    def check(self, before: Array, after: Array, time: float) -> None:
        """Take in where the joints truly were, one period apart."""
        outside = abs(after - self._middle) > self._half + OVERSHOOT
        too_fast = abs(after - before) > self._body.speed * (OVERSPEED * self._body.period)
        if (outside | too_fast).any():
            self._note(outside, "passed its position limit", time)
            self._note(too_fast, "passed its speed limit", time)

    def _note(self, joints: Array, what: str, time: float) -> None:
        for index in np.flatnonzero(joints):
            joint = self._body.joints[index]
            self._found.setdefault((joint, what), f"{joint} {what} at {time:.2f} s")
