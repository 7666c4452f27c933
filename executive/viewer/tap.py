"""Turning an executive's ticks into events. Nothing here changes what the executive does."""

import reprlib
from collections import deque
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from itertools import takewhile
from typing import Any, Generic, TypeVar, cast

import numpy as np
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from controllers.spaces import GazePoint
from executive.loop import Executive
from executive.nodes.leaves import Search, state_of
from executive.nodes.routine import Looking
from executive.nodes.skill import Skill
from executive.runtime import Decision
from executive.viewer import events
from executive.viewer.events import Event, one_line

T = TypeVar("T")


class Brief(reprlib.Repr):
    """A value as a line that is quick to make and to read, however large the value."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 3, 200, 200

    def repr1(self, value: Any, level: int) -> str:
        if isinstance(value, float | np.floating):
            return f"{value:.4g}"
        if isinstance(value, np.ndarray):
            start = self.repr1(value.flat[: self.maxlist + 1].tolist(), level)
            return start if value.ndim == 1 else f"{'×'.join(map(str, value.shape))} {start}"
        if is_dataclass(type(value)) and level > 0:
            names = (field.name for field in fields(value) if field.repr)
            parts = (f"{n}={self.repr1(getattr(value, n, None), level - 1)}" for n in names)
            return f"{type(value).__name__}({', '.join(parts)})"
        return super().repr1(value, level)


class TreeTap:
    """The tree's shape and states."""

    def __init__(self, root: Behaviour) -> None:
        self.nodes: list[Behaviour] = []
        self._outline: list[events.Node] = []
        stack = [(root, -1)]
        while stack:
            node, parent = stack.pop()
            stack += [(child, len(self.nodes)) for child in reversed(node.children)]
            self.nodes.append(node)
            roles = isinstance(node, Skill), isinstance(node, Looking)
            self._outline.append(
                events.Node(one_line(node.name), type(node).__name__, parent, *roles)
            )
        self._ends = list(range(1, len(self.nodes) + 1))  # the index after each node's subtree
        for index in range(len(self.nodes) - 1, 0, -1):
            parent = self._outline[index].parent
            self._ends[parent] = max(self._ends[parent], self._ends[index])
        self.running: list[Behaviour] = []  # leaves, as of the last news
        self._statuses = [Status.INVALID] * len(self.nodes)
        self._messages = [""] * len(self.nodes)

    def start(self) -> Iterator[Event]:
        yield events.Outline(0.0, self._outline)

    def news(self, time: float) -> Iterator[Event]:
        changed, index, idle = [], 0, Status.INVALID
        self.running = []
        while index < len(self.nodes):
            node, before = self.nodes[index], self._statuses[index]
            if node.status is idle and before is idle:  # and so is all beneath it
                index = self._ends[index]
                continue
            if not node.children and node.status is Status.RUNNING:
                self.running.append(node)
            message = str(node.feedback_message or "")
            if node.status is not before or message != self._messages[index]:
                self._statuses[index], self._messages[index] = node.status, message
                changed.append((index, cast(events.Mark, state_of(node)), one_line(message)))
            index += 1
        if changed:
            yield events.Changes(time, changed)


class MindTap:
    """What the robot believes: its blackboard, account, decisions and search distribution."""

    def __init__(self, executive: Executive, tree: TreeTap) -> None:
        self._storage, runtime = executive.scope.storage, executive.runtime
        self._account, self._decisions = _Follower(runtime.account), _Follower(runtime.decisions)
        self._tree = tree
        self._brief = Brief()
        self._board: dict[str, str] = {}
        self._searched: tuple[Any, Any] = (None, None)

    def start(self) -> Iterator[Event]:
        return self.news(0.0)

    def news(self, time: float) -> Iterator[Event]:
        for entry in self._account.fresh():
            yield events.Note(time, one_line(entry.node), str(entry.state), one_line(entry.message))
        for decision in self._decisions.fresh():
            yield _round(time, decision)
        yield from self._prior(time)
        board = {one_line(k): one_line(self._brief.repr(v)) for k, v in self._storage.items()}
        if board != self._board:
            keys = (key for key in self._board | board if board.get(key) != self._board.get(key))
            yield events.Board(time, {key: board.get(key) for key in keys})
            self._board = board

    def _prior(self, time: float) -> Iterator[Event]:
        searcher = None
        for node in self._tree.running:
            if (
                isinstance(node, Search)
                and node.searcher
                and isinstance(node.searcher.space, GazePoint)
            ):
                searcher = node.searcher
        goal = searcher.goal if searcher else None
        if searcher is self._searched[0] and goal is self._searched[1]:
            return
        self._searched = searcher, goal
        if searcher is None or goal is None:
            yield events.Prior(time, [], None)
            return
        total = searcher.weights.sum()
        shares = zip(searcher.samples.round(3).tolist(), searcher.weights.tolist(), strict=True)
        samples = [(x, y, round(float(weight / total), 6)) for (x, y), weight in shares]
        yield events.Prior(time, samples, (float(goal[0]), float(goal[1])))


class _Follower(Generic[T]):
    """Follows a bounded deque, whose length stops telling what is new once it is full."""

    def __init__(self, items: deque[T]) -> None:
        self._items = items
        self._last: T | None = None

    def fresh(self) -> list[T]:
        if not self._items or self._items[-1] is self._last:
            return []
        new = list(takewhile(lambda item: item is not self._last, reversed(self._items)))
        self._last = new[0]
        return new[::-1]


def _round(time: float, decision: Decision) -> events.Round:
    def table(values: dict[str, float]) -> dict[str, float]:
        return {one_line(name): float(value) for name, value in values.items()}

    return events.Round(
        time,
        one_line(decision.node),
        one_line(decision.choice),
        one_line(decision.why),
        table(decision.information),
        float(decision.entropy),
        float(decision.predicted_success),
        table(decision.identity),
        [(float(x), float(y), float(z), float(t)) for x, y, z, t in decision.goal_samples],
    )
