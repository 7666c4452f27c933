"""Whether what a tree reads from its blackboard is written, and is of the right type."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, get_origin

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard, Client
from py_trees.ports import PortInformation, PortsMixin

from controllers.errors import SearchtrackError
from executive.authoring.reference import type_name
from executive.authoring.registry import kind_of
from executive.blame import PLACES, Problem, near_miss, place_of
from executive.nodes.ports import KeywordPorts, alternatives, convert, needed
from executive.xml.decorators import SubTree
from executive.xml.leaves import Placeholder, SetBlackboard

MOST_SUGGESTIONS = 100  # each compares a key with every other
MOST_VALUES = 8  # different ones, of those that a key is known to take, tried on each reader


def key_problems(root: Behaviour) -> Iterator[Problem]:
    """Call this with the blackboard that the tree was built with."""
    nodes = list(root.iterate())
    written, values, types = _writes(nodes)
    suggestions = MOST_SUGGESTIONS
    for node in nodes:
        for port, entry, about in _reads(node):
            key, place = entry.removeprefix("/"), place_of(node)
            if about and entry.startswith(node._scoped_node_name()):  # type: ignore[attr-defined]
                if needed(about) and entry not in written:
                    yield Problem(place, f"{type(node).__name__} needs its {port} port")
            elif entry not in written:
                suggestions, name = suggestions - 1, entry.rpartition("/")[2]
                near = suggestions > 0 and near_miss(name, _beside(entry, written))
                hint = near or _how_to_write(key, place)
                yield Problem(place, f'key "{key}" is read but never written; {hint}')
            elif about:
                for cause in _misfits(node, port, about, values[entry], types[entry]):
                    yield Problem(place, f'key "{key}": {cause}')


def _beside(entry: str, entries: set[str]) -> list[str]:
    """The names of those in the same namespace."""
    parts = (other.rpartition("/") for other in entries)
    return [name for space, _, name in parts if space == entry.rpartition("/")[0]]


def _how_to_write(key: str, place: str) -> str:
    if ".py:" in place:
        return "give it to a node's output"
    if "/" in key:
        return f'pass it to the SubTree, as {key.rpartition("/")[2]}="…", or use _autoremap="true"'
    return "give it to a node's output or to SetBlackboard, or give it a value with --set"


def _writes(nodes: list[Behaviour]) -> tuple[set[str], dict[str, list[Any]], dict[str, set[Any]]]:
    """The entries that get written, with such values and types as are known beforehand."""
    written = {key for key, users in Blackboard.metadata.items() if users.write | users.exclusive}
    written |= Blackboard.storage.keys()
    values: dict[str, list[Any]] = defaultdict(list)
    types: dict[str, set[Any]] = defaultdict(set)

    def takes(key: str, value: Any) -> None:
        known = values[_absolute(key)]
        if isinstance(value, str) and len(known) < MOST_VALUES and value not in known:
            known.append(value)

    for node in nodes:
        if isinstance(node, Placeholder):
            written.update(map(_absolute, node.mentions))
        elif isinstance(node, SubTree):
            for key, value in node.entries.items():
                takes(key, value)
        elif isinstance(node, SetBlackboard):
            takes(node.keys["output_key"], node.literals.get("value"))
        elif isinstance(node, PortsMixin) and node._blackboard_client:
            for port in filter(node.blackboard_client.is_registered, node.OUTPUT_PORTS):
                types[node._get_blackboard_key(port)].add(node.get_port_type(port))
    return written, values, types


def _clients(node: Behaviour) -> list[Client]:
    loose = getattr(node, "blackboard", None)  # py_trees' ForEach does not attach its client
    return node.blackboards or ([loose] if isinstance(loose, Client) else [])


def _reads(node: Behaviour) -> Iterator[tuple[str, str, PortInformation | None]]:
    for client in _clients(node):
        ported = isinstance(node, PortsMixin) and client is node._blackboard_client
        for name in sorted(client.read):
            port = name.rpartition("/")[2]
            about = node.INPUT_PORTS.get(port) if ported else None  # type: ignore[attr-defined]
            yield port, client.remappings[name], about


def _misfits(
    node: Behaviour, port: str, about: PortInformation, values: list[Any], types: set[Any]
) -> Iterator[str]:
    for kind in types:
        if not any(_fits(a, b) for a in alternatives(kind) for b in alternatives(about.data_type)):
            yield f"it is written as {type_name(kind)}, but {port} is {type_name(about.data_type)}"
    for value in values if node in PLACES else ():
        try:
            convert(value, about.data_type, port)
            if isinstance(node, KeywordPorts) and kind_of(type(node)) == "Action":
                # Only the constructor knows which objects and signals there are.
                keys = {other: f"{{{key}}}" for other, key in node.keys.items()}
                ports: dict[str, Any] = node.literals | keys | {port: value}
                type(node)(name=node.name, **ports)
        except SearchtrackError as error:
            yield from str(error).split("\n")


def _fits(written: Any, read: Any) -> bool:
    """False only where it is certain: text is parsed, and a number may stand for a list."""
    written, read = (get_origin(kind) or kind for kind in (written, read))
    if not (isinstance(written, type) and isinstance(read, type)) or written in (str, object):
        return True
    numbers, lists = (int, float), (list, tuple)
    if read in lists:
        return written in numbers + lists or hasattr(written, "__array__")
    return issubclass(written, read) or issubclass(read, written) or {written, read} <= {*numbers}


def _absolute(key: str) -> str:
    return Blackboard.absolute_name("/", key)
