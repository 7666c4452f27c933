"""Typed ports that are given as keywords: a literal, or "{key}" for a blackboard entry."""

import re
from functools import cache
from typing import Any, get_origin

from py_trees.behaviour import Behaviour
from py_trees.ports import PortsMixin
from pydantic import ConfigDict, TypeAdapter, ValidationError

from controllers.errors import SearchtrackError, spelling
from executive.runtime import Runtime


class Ported(PortsMixin):
    """Mix into a behaviour or a composite, whose other keywords go in `base`."""

    runtime: Runtime

    def __init__(self, name: str, ports: dict[str, Any], **base: Any) -> None:
        super().__init__(name=name, **base)
        self.keys: dict[str, str] = {}
        self.literals: dict[str, Any] = {}
        kind = type(self).__name__
        for word, value in ports.items():
            port = spelling(word, self.INPUT_PORTS | self.OUTPUT_PORTS, f"{kind} port")
            if key := key_of(value):
                self.keys[port] = key
            elif value is not None and port in self.OUTPUT_PORTS:
                raise SearchtrackError(f'{kind}\'s {port} is an output; give it a "{{key}}"')
            elif value is not None:
                self.literals[port] = convert(value, self.INPUT_PORTS[port].data_type, port)
        for port, information in self.INPUT_PORTS.items():
            needed = information.required and not information.has_default
            if needed and port not in self.keys | self.literals:
                raise SearchtrackError(f"{kind} needs its {port} port")

    def setup(self, **kwargs: Any) -> None:
        if "runtime" not in kwargs:
            raise SearchtrackError(f'"{self.name}" must be ticked by an Executive')
        self.runtime = kwargs["runtime"]
        super().setup(**kwargs)

    def get_input(self, port_name: str, default: Any = None) -> Any:
        """A port's value, converted to its type; None for an optional port that was not given."""
        information = self.INPUT_PORTS[port_name]
        if port_name in self.literals:
            return self.literals[port_name]
        if port_name not in self.keys:
            return information.default_value if default is None else default
        if not self.blackboard_client.exists(port_name):
            raise SearchtrackError(f'nothing has written "{self.keys[port_name]}" for {port_name}')
        return convert(self.blackboard_client.get(port_name), information.data_type, port_name)

    def set_output(self, port_name: str, value: Any) -> None:
        if port_name in self.keys:
            self._set_output(port_name, value)


def wire(root: Behaviour) -> None:
    """Connect to the blackboard every node's ports that are not yet."""
    for node in root.iterate():
        if isinstance(node, PortsMixin) and node._blackboard_client is None:
            keys = node.keys if isinstance(node, Ported) else None
            if keys != {}:  # a node of literals has no need of the blackboard
                node.setup_ports(keys)


def key_of(value: Any) -> str | None:
    match = re.fullmatch(r"\s*\{\s*([^{}]+?)\s*\}\s*", value) if isinstance(value, str) else None
    return match[1] if match else None


def convert(value: Any, kind: Any, name: str) -> Any:
    """A value as a type. Text is parsed, and a list's items may be split by commas or semicolons."""
    given = value
    if get_origin(kind) in (list, tuple):
        if isinstance(value, str):
            value = re.split(r"\s*[,;]\s*", value.strip(" []()"))
        elif isinstance(value, int | float):
            value = [value]
    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Input ").split(", unable")[0]
        raise SearchtrackError(f"{name} {cause}, not {given!r:.60}") from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    return TypeAdapter(kind | None if isinstance(kind, type) else kind, config=config)
