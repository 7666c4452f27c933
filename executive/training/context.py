"""A developmental context: the resources that a learner is given, and what it is shown."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from py_trees.behaviour import Behaviour

from controllers.errors import SearchtrackError, choose
from controllers.robot import Body
from controllers.signals import SIGNALS
from controllers.signals.base import Signal
from controllers.spaces import SPACES
from models.library import current_library
from models.schema import Action, Element

if TYPE_CHECKING:
    from sim.world import World

# Arranges the world before a trial, and may give a subtree to run first.
Opening: TypeAlias = Callable[["World", np.random.Generator], Behaviour | None]


def search(space: str) -> Element:
    """A SEARCH, whose distribution will be learned."""
    choose(space, SPACES, "search space")
    return Element(kind="search", of=space)


def track(signal: str, **ports: Any) -> Element:
    """A TRACK, with any of `potential`, `effector` and `reference`."""
    choose(signal, SIGNALS, "signal")
    return Element(kind="track", of=signal, **ports)


def schema(name: str, signal: str | None = None) -> Element:
    """A schema that is already learned, perhaps ending in a TRACK of another signal."""
    return Element(kind="schema", of=name, signal=signal)


@dataclass(frozen=True)
class Context:
    """The last element is the TRACK, of something in the environment, that the schema ends in.

    Each trial shows one of `objects`: a source, or a scene file's table for one object. It begins
    with one of `openings`, or with the robot at home.
    """

    name: str
    elements: Mapping[str, Element]
    objects: Sequence[str | Mapping[str, Any]] = ("block",)
    openings: Sequence[Opening | None] = (None,)
    trials: int = 25
    description: str = ""

    def __post_init__(self) -> None:
        if not self.name.isidentifier():
            raise SearchtrackError(f'a context\'s name is letters, digits and _, not "{self.name}"')
        if not (self.elements and self.objects and self.openings and self.trials > 0):
            raise SearchtrackError(f'context "{self.name}" needs elements, objects and trials')
        if isinstance(self.objects, str | Mapping):
            raise SearchtrackError(f'context "{self.name}": objects is a list, as in ["block"]')
        if not all(isinstance(element, Element) for element in self.elements.values()):
            raise SearchtrackError(
                f'context "{self.name}": make elements with search, track or schema'
            )

    def actions(self, body: Body) -> list[Action]:
        """Each element, and each controller subject to another.

        Where two share no joint their order changes nothing, so only one order is offered. Two that
        each set the same joints to a goal of the robot's own could only fight, so neither is.
        """
        joints, wilful = {}, set()
        for name, element in self.elements.items():
            if element.kind == "search":
                space = choose(element.of, SPACES, "search space")
                joints[name] = body.effector(space.effector or space.signal.effector)
                wilful.add(name)
            elif element.kind == "track":
                signal = final_signal(element)
                joints[name] = body.effector(element.effector or signal.effector)
                if not signal.environmental and not element.potential:
                    wilful.add(name)
        order = list(self.elements)
        pairs = [
            (superior, subordinate)
            for superior, subordinate in permutations(joints, 2)
            if (
                not {superior, subordinate} <= wilful
                if (joints[superior] & joints[subordinate]).any()
                else order.index(superior) > order.index(subordinate)
            )
        ]
        return [(name,) for name in self.elements] + list(pairs)

    def stimulus(self) -> Signal:
        """What the final TRACK follows."""
        *_, last = self.elements.values()
        if last.kind == "search" or not final_signal(last).environmental:
            raise SearchtrackError(
                f'context "{self.name}" must end in a TRACK of the environment, since nothing '
                "else is rewarded"
            )
        return final_signal(last)


def final_signal(element: Element) -> Signal:
    while element.kind == "schema" and not element.signal:
        *_, element = current_library().schema(element.of).elements.values()
    return choose(element.signal or element.of, SIGNALS, "signal")
