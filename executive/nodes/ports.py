"""Typed ports that are given as keywords: a literal, or "{key}" for a blackboard entry."""

import inspect
import re
from collections.abc import Callable, Mapping
from enum import EnumMeta
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from py_trees.behaviour import Behaviour
from py_trees.ports import CONST_PREFIX, PortInformation, PortsMixin
from pydantic import ConfigDict, TypeAdapter, ValidationError

from controllers.errors import SearchtrackError, spelling
from executive.runtime import Runtime

_KEY = re.compile(r"\s*\{\s*([^{}\s](?:[^{}]*[^{}\s])?)\s*\}\s*")
_HALF_A_KEY = re.compile(r"\{[\w@/]*|[\w@/]+\}|\{\}")


class KeywordPorts(PortsMixin):
    """Mix into a behaviour or a composite, whose other keywords go in `base`."""

    def __init_subclass__(cls, **options: Any) -> None:
        # py_trees' registry is left to users' nodes, which may then take any name.
        options.setdefault("register", not cls.__module__.startswith("executive."))
        super().__init_subclass__(**options)

    def __init__(self, name: str, ports: dict[str, Any], **base: Any) -> None:
        # Not PortsMixin's constructor, which spends half a tree's loading on searching `dir(cls)`.
        super(PortsMixin, self).__init__(name=name, **base)
        self._blackboard_client = self._subtree_namespace = self._ports_logger = None
        self._behaviour_class_name = type(self).__name__
        self.keys, self.literals = sort_ports(type(self), ports)

    def get_input(self, port_name: str, default: Any = None) -> Any:
        """A port's value, converted to its type; None for an optional port that was not given."""
        information = self.INPUT_PORTS[port_name]
        if port_name in self.literals:
            return self.literals[port_name]
        if port_name not in self.keys:
            return information.default_value if default is None else default
        if not self.blackboard_client.exists(f"/{port_name}"):
            raise SearchtrackError(f'nothing has written "{self.keys[port_name]}" for {port_name}')
        value = self.blackboard_client.get(f"/{port_name}")
        return convert(value, information.data_type, port_name)

    def set_output(self, port_name: str, value: Any) -> None:
        if port_name in self.keys:
            self._set_output(port_name, value)


class Ported(KeywordPorts):
    """The same, for a node that needs the robot."""

    runtime: Runtime

    def setup(self, **kwargs: Any) -> None:
        if "runtime" not in kwargs:
            raise SearchtrackError(f'"{self.name}" must be ticked by an Executive')
        self.runtime = kwargs["runtime"]
        super().setup(**kwargs)


def sort_ports(
    kind: type[PortsMixin], given: Mapping[str, Any]
) -> tuple[dict[str, str], dict[str, Any]]:
    """The ports that name keys, and those with literals. An error has a line for each fault."""
    keys, literals, faults, named = {}, {}, [], set()
    for word, value in given.items():
        try:
            port = spelling(word, kind.INPUT_PORTS | kind.OUTPUT_PORTS, f"{kind.__name__} port")
            if value is None:
                continue
            if port in named:
                raise SearchtrackError(f"{port} is given twice")
            named.add(port)
            if key := key_of(value):
                if CONST_PREFIX in key:
                    raise SearchtrackError(f'py_trees reserves keys that hold "{CONST_PREFIX}"')
                keys[port] = key
            elif port in kind.OUTPUT_PORTS:
                raise SearchtrackError(
                    f'{kind.__name__}\'s {port} is an output; give it a "{{key}}"'
                )
            elif isinstance(value, str) and _HALF_A_KEY.fullmatch(value.strip()):
                raise SearchtrackError(f'{port} is "{value}"; a key is written as "{{key}}"')
            else:
                literals[port] = convert(value, kind.INPUT_PORTS[port].data_type, port)
        except SearchtrackError as error:
            faults.append(str(error))
    if issubclass(kind, KeywordPorts) and named >= {w for w in given if given[w] is not None}:
        absent = [p for p, about in kind.INPUT_PORTS.items() if needed(about) and p not in named]
        faults += [f"{kind.__name__} needs its {port} port" for port in absent]
    if faults:
        raise SearchtrackError("\n".join(faults))
    return keys, literals


def needed(port: PortInformation) -> bool:
    return port.required and not port.has_default


def connect(node: PortsMixin, given: Mapping[str, Any], namespace: str = "/") -> None:
    """Give a plain py_trees node its ports, and have it parse the text that it finds in a key."""
    keys, literals = sort_ports(type(node), given)
    node.setup_ports({port: f"/{key.lstrip('/')}" for port, key in keys.items()}, namespace)
    client, strict = node.blackboard_client, node.get_input
    for port in literals:
        client.unregister_key(port)

    def get_input(port_name: str, default: Any = None) -> Any:
        if port_name in literals:
            return literals[port_name]
        written = port_name in keys and client.exists(port_name)
        if written and isinstance(text := client.get(port_name), str):
            return convert(text, node.get_port_type(port_name), port_name)
        return strict(port_name, default)

    node.get_input = get_input  # type: ignore[method-assign]


def wire(root: Behaviour) -> None:
    """Connect to the blackboard every node's ports that are not yet."""
    for node in root.iterate():
        if not isinstance(node, PortsMixin) or node._blackboard_client is not None:
            continue
        if not isinstance(node, KeywordPorts):
            node.setup_ports()
        elif node.keys:
            node.setup_ports(node.keys)
            # py_trees makes up a key for every other port, which would clutter its pictures.
            for port in (node.INPUT_PORTS | node.OUTPUT_PORTS).keys() - node.keys.keys():
                node.blackboard_client.unregister_key(port)


def key_of(value: Any) -> str | None:
    match = _KEY.fullmatch(value) if isinstance(value, str) else None
    return match[1] if match else None


def signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function, eval_str=True)
    except NameError:  # an annotation's name is imported only for type checkers
        return inspect.signature(function)


def type_of(parameter: inspect.Parameter) -> Any:
    """What text should become for a parameter, going by its annotation or else its default."""
    kind = parameter.annotation
    if isinstance(kind, str):
        kind = {"bool": bool, "int": int, "float": float}.get(kind, parameter.empty)
    if kind is not parameter.empty:
        return kind
    return type(parameter.default) if isinstance(parameter.default, int | float) else object


def alternatives(kind: Any) -> tuple[Any, ...]:
    """The members of a union other than None, or else the type alone."""
    union = get_origin(kind) in (Union, UnionType)
    return tuple(k for k in get_args(kind) if k is not type(None)) if union else (kind,)


def choices_of(kind: Any) -> dict[str, Any]:
    """An enumeration's or a `Literal`'s values by their words; nothing for any other type."""
    if isinstance(kind, EnumMeta):
        members: Mapping[str, Any] = kind.__members__
        return {name.lower(): member for name, member in members.items()}
    return {str(choice): choice for choice in get_args(kind) if get_origin(kind) is Literal}


def convert(value: Any, kind: Any, name: str) -> Any:
    """A value as a type. Text is parsed; a list's items may be split by commas or semicolons."""
    if kind is object or (type(value) is kind and kind is not float):
        return value
    try:
        return _adapter(kind).validate_python(_shaped(value, alternatives(kind), name))
    except ValidationError as error:
        faults = sorted(error.errors(), key=lambda fault: not fault["type"].endswith("_parsing"))
        cause = faults[0]["msg"].removeprefix("Input ").split(", unable")[0]
        cause = re.sub(r"^(List|Tuple) | after validation.*", "", cause)
        cause = cause.replace("Field required", "should have more items")
        raise SearchtrackError(f"{name} {cause}, not {value!r:.60}") from None


def _shaped(value: Any, kinds: tuple[Any, ...], name: str) -> Any:
    """What pydantic will not do: split a list, and find a choice in any letter case."""
    kind = kinds[0]
    listed = (get_origin(kind) or kind) in (list, tuple)
    if not isinstance(value, str) or str in kinds:
        return [value] if listed and isinstance(value, int | float) else value
    if listed:
        numbers = get_args(kind)[:1] in ((int,), (float,))
        items = value.strip(" []()")
        separator = ";" if ";" in items else None if numbers and "," not in items else ","
        return [item.strip() for item in items.split(separator)] if items else []
    if len(kinds) == 1 and (choices := choices_of(kind)):
        by_value = {str(getattr(c, "value", c)): c for c in choices.values()}
        by_fold = {word.casefold(): choice for word, choice in (by_value | choices).items()}
        if (word := value.strip().casefold()) not in by_fold:
            raise SearchtrackError(f'{name} should be {" or ".join(choices)}, not "{value:.60}"')
        return by_value.get(value, by_fold[word])
    return value.strip()


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    return TypeAdapter(kind | None if isinstance(kind, type) else kind, config=config)
