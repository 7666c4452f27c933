"""What a run tells those who watch it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Node:
    name: str
    kind: str
    parent: int  # an earlier node's index; -1 for the root
    schema: bool


@dataclass(frozen=True)
class Outline:
    """The tree, parents first."""

    time: float
    nodes: list[Node]


@dataclass(frozen=True)
class Changes:
    """The nodes whose state or message is new: index, state and message."""

    time: float
    nodes: list[tuple[int, str, str]]


Event = Outline | Changes
