"""Every node that XML can name. The loader, the reference and the palette all read this."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from typing import Any, Literal

from py_trees import decorators as theirs
from py_trees.behaviour import Behaviour
from py_trees.ports import PortInformation, PortsMixin, get_ports_registry

import executive
from controllers.errors import SearchtrackError, spelling
from executive.nodes.ports import KeywordPorts, connect, convert, key_of, needed, signature, type_of
from executive.xml import branches, composites, decorators, leaves
from models.library import current_library
from models.schema import title_of

Kind = Literal["Action", "Control", "Decorator"]

OURS, SCHEMAS, FORMAT = "Robot nodes", "Learned schemas", "The format's nodes"
DIALECT, USERS = "py_trees' nodes", "Your nodes"

_FORMAT = {
    composites: "Sequence ReactiveSequence SequenceWithMemory Fallback ReactiveFallback Parallel "
    "ParallelAll",
    branches: "IfThenElse WhileDoElse",
    decorators: "Inverter ForceSuccess ForceFailure RetryUntilSuccessful Repeat "
    "KeepRunningUntilFailure Timeout Delay",
    leaves: "Sleep AlwaysSuccess AlwaysFailure SetBlackboard",
}
_DIALECT: dict[str, tuple[type[Behaviour], str]] = {
    "Selector": (composites.Fallback, "Another name for `Fallback`."),
    "Retry": (decorators.RetryUntilSuccessful, "Another name for `RetryUntilSuccessful`."),
    "Condition": (theirs.Condition, "Runs until its child has this status, and then succeeds."),
    "Count": (theirs.Count, "Counts its child's ticks and outcomes."),
    "ForEach": (theirs.ForEach, "Runs its child for each item of a list on the blackboard."),
    "OneShot": (theirs.OneShot, "Runs its child to its end once, and then repeats the outcome."),
    "PassThrough": (theirs.PassThrough, "Has its child's status."),
    "StatusToBlackboard": (theirs.StatusToBlackboard, "Writes its child's status to a key."),
    **{
        f"{a}Is{b}": (getattr(theirs, f"{a}Is{b}"), f"Turns {a.upper()} into {b.upper()}.")
        for a in ("Failure", "Running", "Success")
        for b in ("Failure", "Running", "Success")
        if a != b
    },
}
_STRUCTURE = ("self", "name", "child", "children", "behaviour_class_name")


@dataclass(frozen=True)
class NodeType:
    tag: str
    cls: type[Behaviour]
    group: str
    summary: str = ""  # instead of the class's docstring
    fixed: Mapping[str, Any] = field(default_factory=dict)  # ports that the tag itself fills

    @property
    def kind(self) -> Kind:
        return kind_of(self.cls)

    @property
    def description(self) -> str:
        if self.group == SCHEMAS:
            return current_library().schema(self.fixed["schema"]).description
        return self.summary or inspect.cleandoc(self.cls.__doc__ or "")

    @property
    def inputs(self) -> dict[str, PortInformation]:
        ports = getattr(self.cls, "INPUT_PORTS", {}) | _constants(self.cls)
        return {name: port for name, port in ports.items() if name not in self.fixed}

    @property
    def outputs(self) -> dict[str, PortInformation]:
        return getattr(self.cls, "OUTPUT_PORTS", {})

    def takes_keys(self, port: str) -> bool:
        """A constructor's argument is fixed when the tree is built; a port is read as it runs."""
        return port not in _constants(self.cls)

    def port(self, word: str) -> str:
        return spelling(word, self.inputs | self.outputs, f"{self.tag} port")

    def build(
        self, name: str, ports: Mapping[str, Any], children: list[Behaviour], namespace: str = "/"
    ) -> Behaviour:
        """The node, given ports by their exact names."""
        keywords, rest = dict(self.fixed), dict(ports)
        for port, about in _constants(self.cls).items():
            if key_of(rest.get(port)):
                raise SearchtrackError(f"{self.tag}'s {port} must be known when the tree is loaded")
            if port in rest:
                keywords[port] = convert(rest.pop(port), about.data_type, port)
            elif needed(about) and port not in keywords:
                raise SearchtrackError(f"{self.tag} needs its {port} attribute")
        parameter = _parameters(self.cls).get("name")
        if name or not parameter or parameter.default is parameter.empty:
            keywords["name"] = name or self.tag
        if children:
            keywords |= {"children": children} if self.kind == "Control" else {"child": children[0]}
        if issubclass(self.cls, KeywordPorts):
            return self.cls(**keywords, **rest)
        node = self.cls(**keywords)
        if isinstance(node, PortsMixin):
            connect(node, rest, namespace)
        return node


def node_types() -> dict[str, NodeType]:
    """By tag. A user's node replaces any other of its name."""
    types = {found.tag: found for found in _built_in()}
    for name in current_library().files("schemas"):
        tag = title_of(name)
        types.setdefault(tag, NodeType(tag, executive.Schema, SCHEMAS, fixed={"schema": name}))
    for tag, cls in get_ports_registry().items():
        if issubclass(cls, Behaviour) and not cls.__module__.startswith("py_trees."):
            types[tag] = NodeType(tag, cls, USERS)
    return types


def kind_of(cls: type[Behaviour]) -> Kind:
    """A composite that makes its own children is, to its user, an action."""
    parameters = _parameters(cls)
    if "children" in parameters:
        return "Control"
    return "Decorator" if "child" in parameters else "Action"


def _built_in() -> Iterator[NodeType]:
    for name in executive.NODES:
        cls = getattr(executive, name)
        if isinstance(cls, type) and issubclass(cls, Behaviour) and not inspect.isabstract(cls):
            yield NodeType(name, cls, OURS)
    for module, names in _FORMAT.items():
        yield from (NodeType(name, getattr(module, name), FORMAT) for name in names.split())
    yield from (NodeType(tag, cls, DIALECT, summary) for tag, (cls, summary) in _DIALECT.items())


@lru_cache(maxsize=1024)  # bounded, as every load makes users' classes anew
def _parameters(cls: type) -> dict[str, inspect.Parameter]:
    """A constructor's named parameters, and those of the bases that it hands keywords on to."""
    found: dict[str, inspect.Parameter] = {}
    for base in takewhile(lambda base: base is not KeywordPorts, cls.__mro__[:-1]):
        if constructor := vars(base).get("__init__"):
            parameters = signature(constructor).parameters.values()
            named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
            found = {p.name: p for p in named} | found
            ours = base.__module__.startswith("executive.")  # whose other keywords are ports
            if ours or not any(p.kind is p.VAR_KEYWORD for p in parameters):
                break
    return found


@lru_cache(maxsize=1024)  # bounded, as every load makes users' classes anew
def _constants(cls: type) -> dict[str, PortInformation]:
    """The constructor's arguments that are not ports, described as if they were."""
    ports = getattr(cls, "INPUT_PORTS", {}) | getattr(cls, "OUTPUT_PORTS", {})
    constants = {}
    for name, p in _parameters(cls).items():
        if name not in _STRUCTURE and name not in ports:
            kind = type_of(p)
            default = p.default if type(p.default) is kind else None
            constants[name] = PortInformation(kind, p.default is p.empty, "", default)
    return constants
