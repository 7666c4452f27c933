"""A primitive control action: a potential, a signal and an effector in a closed loop."""

import math
from typing import Any

import numpy as np

from controllers.errors import SearchtrackError
from controllers.geometry import length
from controllers.nullspace import Task
from controllers.potentials import Potential, Quadratic
from controllers.senses import Senses
from controllers.signals.base import Absent, Signal
from controllers.state import Monitor, State

RAMP_TIME = 0.15  # s to reach full speed, so that a start does not jerk an object loose
PATIENCE = 3.0  # s that a signal may stay provisional at its reference


class Controller:
    """The paper's c = φ|σ,τ. It is updated once a tick, and starts afresh after missing one."""

    def __init__(
        self,
        senses: Senses,
        signal: Signal,
        potential: Potential | None = None,
        effector: str | None = None,
        reference: Any = None,
    ) -> None:
        self.signal = signal
        self.potential = potential or Quadratic()
        if self.potential.domain not in (None, signal.layout):
            raise SearchtrackError(
                f"the {type(self.potential).__name__} potential needs a signal of "
                f"{self.potential.domain}, which {type(signal).__name__} is not"
            )
        if reference is not None and not signal.settable:
            raise SearchtrackError(f"the {type(signal).__name__} signal takes no reference")
        self.joints = senses.body.effector(effector or signal.effector)
        self.state = State.UNKNOWN
        self.message = ""
        self._before = State.UNKNOWN
        self.task: Task | None = None
        self._senses = senses
        self._given = reference
        self._updated = -math.inf

    @property
    def live(self) -> bool:
        """Whether it was updated in this tick or the one before."""
        return self._senses.time - self._updated < 1.5 * self._senses.body.period

    @property
    def just_converged(self) -> bool:
        """Whether its last update was the paper's 0 → 1 transition."""
        return (self._before, self.state) == (State.TRANSIENT, State.CONVERGED)

    def update(self) -> State:
        """Measure the signal, judge the state, and set this tick's `task`."""
        senses = self._senses
        if senses.time == self._updated:
            return self.state
        if not self.live:
            self.task = None
            self._reference = self.signal.aim(senses, self._given)
            bounded, moving = self.potential.bounded, self.signal.environmental
            self._monitor = Monitor(senses.body.period, bounded, moving)
            self._started = self._progressed = senses.time
        self._updated, self._before = senses.time, self.state

        measured = self.signal.measure(senses, self._reference)
        if isinstance(measured, Absent):
            self.state, self.message, self.task = self._monitor.miss(), measured.reason, None
            self._started = self._progressed = senses.time
            return self.state

        level, gradient = self.potential.evaluate(measured.value, senses)
        distance, tolerance = math.sqrt(2 * level), self.signal.tolerance
        self.state = self._monitor.observe(
            distance / tolerance, self._headway(), measured.provisional
        )
        if distance > tolerance or not measured.provisional:
            self._progressed = senses.time
        if senses.time - self._progressed > PATIENCE:
            self.state, self.message = State.NO_REFERENCE, "the sensor gave no usable reading"
        elif self.state is State.NO_REFERENCE:
            self.message = f"stalled {self.signal.describe(distance)} short of the reference"
        else:
            self.message = f"error {self.signal.describe(distance)}"

        rate = -self.potential.gain * gradient
        ramp = min(1.0, (senses.time - self._started + senses.body.period) / RAMP_TIME)
        limit = ramp * (measured.speed or self.signal.speed)
        rate *= limit / max(length(rate), limit)
        if self.potential.isolated:
            self.task = Task(measured.jacobian, rate, self.joints, measured.jacobian)
        else:  # it minds motion along its gradient, and none across it
            uphill = gradient[None] @ measured.jacobian / max(length(gradient), 1e-12)
            rows = uphill if self.potential.bounded else measured.jacobian
            wish = np.array([-length(rate)]) if self.potential.bounded else rate
            self.task = Task(rows, wish, self.joints, uphill)
        return self.state

    def _headway(self) -> float:
        """How much of the motion that it asked for in the last tick took place."""
        if self.task is None or not self.task.rate.any():
            return 1.0
        achieved = self.task.jacobian @ self._senses.velocities
        return float(np.clip(achieved @ self.task.rate / (self.task.rate @ self.task.rate), -2, 2))
