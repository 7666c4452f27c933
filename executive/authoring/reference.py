"""The list of nodes as text, as the manual's page, and as a palette for Groot2."""

import textwrap
from collections.abc import Iterator
from enum import EnumMeta
from itertools import groupby
from typing import Any, get_args, get_origin
from xml.etree import ElementTree

from py_trees.ports import PortInformation

from executive.authoring.registry import DIALECT, FORMAT, OURS, SCHEMAS, USERS, NodeType, node_types
from executive.nodes.ports import alternatives, choices_of, needed

WIDTH = 100

_GROUPS = {
    USERS: "From the files given with `--nodes`.",
    OURS: "Import these from `executive`, or use their names as XML tags.",
    SCHEMAS: 'Each schema in the model library is a tag. In Python, `<SearchTrack signal="red"/>` '
    'is `Schema("search_track", signal="red")`.',
    FORMAT: "These behave as in BehaviorTree.CPP 4. For `SubTree`, see [xml.md](xml.md).",
    DIALECT: "py_trees' own XML parser knows these as well.",
}
_INTRODUCTION = """# Nodes

<!-- Written by `searchtrack nodes --markdown > docs/nodes.md`. Edit the nodes, not this page. -->

A port is a keyword in Python and an attribute in XML. Give an input a literal or a `"{key}"` of the
blackboard, and an output a `"{key}"`. In text, a list's items are split by `;` or `,`. A *fixed*
value is read once, when the tree is loaded. Every node also takes a `name`.
"""
_CHILDREN = {"Action": "", "Control": "Takes children.", "Decorator": "Takes one child."}
_GROOT_TYPES = {"str": "std::string", "int": "int", "float": "double", "bool": "bool"}


def type_name(kind: Any) -> str:
    return " or ".join(map(_name, alternatives(kind)))


def _name(kind: Any) -> str:
    if choices := choices_of(kind):
        return " or ".join(choices)
    if get_origin(kind) in (list, tuple):
        items = ", ".join("…" if item is ... else type_name(item) for item in get_args(kind))
        return f"{get_origin(kind).__name__}[{items}]"
    return "any" if kind in (object, Any) else getattr(kind, "__name__", str(kind))


def listing(only: list[NodeType] | None = None) -> str:
    """For a terminal: every node in brief, or some in full."""
    lines = []
    for group, kinds in [("", only)] if only else _grouped():
        lines += [group, "=" * len(group)] if group else []
        for kind in kinds:
            lines += [kind.tag, *_wrapped(_about(kind, whole=bool(only)), "    ", "    ")]
            for port, direction, about in _ports(kind):
                facts = ", ".join(filter(None, _facts(direction, about)))
                lines += _wrapped(f"{port} ({facts}) {about.description}", "    - ", "      ")
            lines.append("")
    return "\n".join(lines)


def markdown() -> str:
    lines = [_INTRODUCTION]
    for group, kinds in _grouped():
        lines += [f"## {group}\n", f"{_GROUPS[group]}\n"]
        for kind in kinds:
            lines += [f"### {kind.tag}\n", f"{_about(kind, whole=True)}\n"]
            rows = [
                (f"`{port}`", *_facts(direction, about), about.description)
                for port, direction, about in _ports(kind)
            ]
            if rows:
                table = [("port", "", "type", "default", "meaning"), ("---",) * 5, *rows]
                cells = ([cell.replace("|", "\\|") for cell in row] for row in table)
                lines += [*(f"| {' | '.join(row)} |" for row in cells), ""]
    return "\n".join(lines)


def palette() -> str:
    """A `TreeNodesModel` of the nodes that Groot2 does not know already."""
    root = ElementTree.Element("root", BTCPP_format="4")
    model = ElementTree.SubElement(root, "TreeNodesModel")
    for kind in node_types().values():
        if kind.group in (FORMAT, DIALECT):
            continue
        category = "Condition" if getattr(kind.cls, "CONDITION", False) else kind.kind
        node = ElementTree.SubElement(model, category, ID=kind.tag)
        for name, direction, about in _ports(kind):
            tag = "output_port" if direction == "out" else "input_port"
            words = type_name(about.data_type)
            port = ElementTree.SubElement(node, tag, name=name)
            port.set("type", _GROOT_TYPES.get(words.partition(" or ")[0], words))
            if about.has_default and direction != "out":
                port.set("default", as_text(about.default_value))
            port.text = about.description or None
    ElementTree.indent(root)
    return ElementTree.tostring(root, "us-ascii").decode() + "\n"


def as_text(value: Any) -> str:
    """A value as XML would give it."""
    if isinstance(value, list | tuple):
        return ";".join(map(as_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | int | float):
        return f"{value:g}" if isinstance(value, float) else str(value)
    return value.name.lower() if isinstance(type(value), EnumMeta) else type(value).__name__


def _grouped() -> list[tuple[str, list[NodeType]]]:
    kinds = sorted(node_types().values(), key=lambda kind: list(_GROUPS).index(kind.group))
    return [(group, list(members)) for group, members in groupby(kinds, lambda kind: kind.group)]


def _about(kind: NodeType, whole: bool) -> str:
    description = kind.description if whole else kind.description.partition("\n\n")[0]
    return f"{description} {_CHILDREN[kind.kind]}".strip()


def _ports(kind: NodeType) -> Iterator[tuple[str, str, PortInformation]]:
    for port, about in kind.inputs.items():
        yield port, "in" if kind.takes_keys(port) else "fixed", about
    yield from ((port, "out", about) for port, about in kind.outputs.items())


def _facts(direction: str, about: PortInformation) -> tuple[str, str, str]:
    """A port's direction, type and default."""
    default = "required" if needed(about) and direction != "out" else ""
    if about.has_default:
        default = f"`{as_text(about.default_value)}`"
    return direction, type_name(about.data_type), default


def _wrapped(text: str, first: str, rest: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=first, subsequent_indent=rest)
