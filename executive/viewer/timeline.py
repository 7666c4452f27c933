"""A run's events, kept so that any tick can be looked at."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from executive.viewer import events
from executive.viewer.events import Event, Mark

E = TypeVar("E")
Turn = tuple[int, Mark]  # a node, and the state that it turned to


class Timeline:
    """A listener. It raises ValueError at an event that cannot follow those before it."""

    def __init__(self) -> None:
        self.nodes: list[events.Node] = []
        self.ticks: list[events.Poses] = []
        self.turns: dict[int, list[Turn]] = defaultdict(list)  # by tick
        self.decisions: list[int] = []  # ticks
        self.failures: list[int] = []  # ticks; for a schema's leaves, "-" is ordinary work
        self._events: dict[type, list[Any]] = defaultdict(list)
        self._states: list[list[tuple[float, Mark, str]]] = []  # of each node
        self._board: dict[str, list[tuple[float, str | None]]] = defaultdict(list)
        self._in_schema: list[bool] = []  # of each node
        self._time = 0.0

    def __call__(self, event: Event) -> None:
        _require(self._time <= event.time < math.inf, "time goes backwards")
        self._time = event.time
        match event:
            case events.Outline():
                self._set_out(event.nodes)
            case events.Changes():
                self._change(event)
            case events.Board():
                for key, value in event.entries.items():
                    self._board[key].append((event.time, value))
            case events.Poses():
                layout = self.latest(events.Layout)
                _require(
                    layout and len(event.packed) == 7 * 4 * len(layout.links), "poses fit no layout"
                )
                if self.ticks and self.ticks[-1].time == event.time:  # something was dragged
                    self.ticks.pop()
                self.ticks.append(event)
            case _:
                self._keep(event)

    def tick_at(self, time: float) -> int:
        """The nearest."""
        after = min(bisect_right(self.ticks, time, key=attrgetter("time")), len(self.ticks) - 1)
        return min(max(0, after - 1), after, key=lambda tick: abs(self.ticks[tick].time - time))

    def until(self, kind: type[E], time: float, most: int) -> list[E]:
        """The last events of a kind up to a time."""
        found = self._events[kind]
        end = bisect_right(found, time, key=attrgetter("time"))
        return found[max(0, end - most) : end]

    def latest(self, kind: type[E], time: float = math.inf) -> E | None:
        return next(iter(self.until(kind, time, 1)), None)

    def standing_round(self, time: float) -> events.Round | None:
        """The last decision, while its planner runs."""
        last = self.latest(events.Round, time)
        makers = (i for i, node in enumerate(self.nodes) if last and node.name == last.node)
        return last if any(self.state(node, time)[0] == "0" for node in makers) else None

    def state(self, node: int, time: float) -> tuple[Mark, str]:
        """A node's state and message."""
        _, state, message = _in_force(self._states[node], time) or (0.0, "X", "")
        return state, message

    def board(self, time: float) -> dict[str, str]:
        entries = ((key, _in_force(values, time)) for key, values in self._board.items())
        return {key: entry[1] for key, entry in entries if entry and entry[1] is not None}

    def _set_out(self, nodes: list[events.Node]) -> None:
        _require(nodes and not self.nodes, "a run has one tree")
        for index, node in enumerate(nodes):
            _require(0 <= node.parent < index if index else node.parent == -1, "a node is astray")
            self._in_schema.append(
                index > 0 and (self._in_schema[node.parent] or nodes[node.parent].schema)
            )
        self.nodes, self._states = nodes, [[] for _ in nodes]

    def _change(self, event: events.Changes) -> None:
        tick = len(self.ticks)
        for node, state, message in event.nodes:
            _require(0 <= node < len(self.nodes), f"the tree has no node {node}")
            history = self._states[node]
            if state != (history[-1][1] if history else "X"):
                self.turns[tick].append((node, state))
                if state == "-" and (self.nodes[node].schema or not self._in_schema[node]):
                    self.failures.append(tick)
            history.append((event.time, state, message))

    def _keep(self, event: Event) -> None:
        if isinstance(event, events.Round):
            self.decisions.append(len(self.ticks))
        if isinstance(event, events.Layout):
            _require(not self._events[events.Layout], "a run has one layout")
            used = {shape.mesh for link in event.links for shape in link.shapes} - {None}
            _require(used <= set(range(len(event.meshes))) and all(event.meshes), "no such mesh")
        self._events[type(event)].append(event)


def first_folds(nodes: list[events.Node]) -> set[int]:
    """Schemas start folded, and so do planners unless there is just one."""
    planners = {index for index, node in enumerate(nodes) if node.planner}
    schemas = {index for index, node in enumerate(nodes) if node.schema}
    return (schemas | planners if len(planners) > 1 else schemas) - {0}


def depths(nodes: list[events.Node], folded: Iterable[int]) -> dict[int, int]:
    """The depth of each node that is not folded away."""
    closed, found = set(folded), {0: 0}
    for index, node in enumerate(nodes):
        if node.parent in found and node.parent not in closed:
            found[index] = found[node.parent] + 1
    return found


def _in_force(history: list[E], time: float) -> E | None:
    end = bisect_right(history, time, key=itemgetter(0))  # type: ignore[arg-type]
    return history[end - 1] if end else None


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
