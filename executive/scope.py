"""py_trees' process-wide state, made private to one executive."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from py_trees import decorators, timers
from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard

_swapping = threading.RLock()


class Scope:
    """A blackboard, and a clock for py_trees' `Timeout` and `Timer`, in force while entered."""

    def __init__(self, clock: Callable[[], float] = lambda: 0.0) -> None:
        self.storage: dict[str, Any] = {}
        self._metadata: dict[str, Any] = {}
        self._clients: dict[Any, str] = {}
        time = SimpleNamespace(time=clock, monotonic=clock)
        self._settings: list[tuple[Any, str, Any]] = [
            (Blackboard, "storage", self.storage),
            (Blackboard, "metadata", self._metadata),
            (Blackboard, "clients", self._clients),
            (decorators, "time", time),
            (timers, "time", time),
        ]

    def adopt(self, root: Behaviour) -> None:
        """Copy the entries that a tree was built with, and take over its clients' registrations."""
        with _swapping:
            self.storage.update(Blackboard.storage)
            mine = {client.id() for node in root.iterate() for client in node.blackboards}
            for client in mine & Blackboard.clients.keys():
                self._clients[client] = Blackboard.clients.pop(client)
            for key, users in list(Blackboard.metadata.items()):
                taken = self._metadata[key] = type(users)()
                for access, clients in vars(users).items():
                    setattr(taken, access, clients & mine)
                    clients -= mine
                if any(vars(taken).values()) and not any(vars(users).values()):
                    del Blackboard.metadata[key]

    @contextmanager
    def entered(self) -> Iterator[None]:
        with _swapping:
            outer = [(owner, name, getattr(owner, name)) for owner, name, _ in self._settings]
            try:
                for setting in self._settings:
                    setattr(*setting)
                yield
            finally:
                for setting in outer:
                    setattr(*setting)


def now() -> float:
    """Seconds on the clock of the scope in force; outside any, on the wall clock."""
    return decorators.time.monotonic()
