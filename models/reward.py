"""The paper's intrinsic reward."""

from collections.abc import Iterable

from controllers.controller import Controller
from controllers.signals.base import Signal


class Reward:
    """One unit when a TRACK of something in the environment goes from 0 to 1.

    Each stimulus pays once a trial, so losing it and finding it again earns nothing.
    """

    def __init__(self) -> None:
        self.paid: set[Signal] = set()

    def collect(self, controllers: Iterable[Controller]) -> None:
        self.paid |= {c.signal for c in controllers if c.signal.environmental and c.just_converged}
