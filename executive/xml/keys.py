"""Which blackboard entry a "{key}" means, inside subtrees."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from executive.nodes.ports import key_of


class Namespace:
    """The keys of one call of a tree. Entries are named from the top, as in "fetch/item"."""

    def __init__(self, prefix: str = "", caller: "Namespace | None" = None) -> None:
        self.prefix = prefix
        self.entries: dict[str, Any] = {}  # what literals put on the blackboard
        self._shared_with = caller
        self._remapped: dict[str, str] = {}
        self._calls: Counter[str] = Counter()

    def entry(self, key: str) -> str:
        if key[0] in "@/":
            return key.lstrip("@/") or key
        if key in self._remapped:
            return self._remapped[key]
        if self._shared_with and not key.startswith("_"):
            return self._shared_with.entry(key)
        return self.prefix + key

    def entry_in(self, port: str, value: Any) -> str | None:
        """The entry that a port's value names, if any. "{=}" is the port's own name."""
        key = "=" if isinstance(value, str) and value == "=" else key_of(value)
        return key and self.entry(port if key == "=" else key)

    def call(self, name: str, ports: Mapping[str, str], autoremap: bool) -> "Namespace":
        """The namespace of a subtree that is called from here."""
        name = re.sub(r"[:./#{}]", "_", name)  # each means something in a key, or to py_trees
        self._calls[name] += 1
        again = f"#{self._calls[name]}" if self._calls[name] > 1 else ""
        inner = Namespace(f"{self.prefix}{name}{again}/", self if autoremap else None)
        inner.bind(ports, self)
        return inner

    def bind(self, ports: Mapping[str, Any], caller: "Namespace") -> None:
        for port, value in ports.items():
            if not (entry := caller.entry_in(port, value)):
                entry = self.prefix + port
                self.entries[entry] = value
            self._remapped[port] = entry
