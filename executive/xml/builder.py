"""Elements become py_trees nodes. What cannot be built is noted, and gets a placeholder."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import BlackBoxLevel

from controllers.errors import SearchtrackError, suggest
from executive.authoring.registry import USERS, NodeType, node_types
from executive.blame import PLACES, Problem, blame, near_miss
from executive.nodes.ports import convert, key_of, needed, wire
from executive.xml.branches import WhileDoElse
from executive.xml.calls import Calls
from executive.xml.composites import Parallel
from executive.xml.decorators import SubTree
from executive.xml.document import Document, Tree, unsupported
from executive.xml.elements import Element
from executive.xml.keys import Namespace
from executive.xml.leaves import Placeholder, SetBlackboard

MOST_BEHAVIOURS = 300_000  # with those that nodes make inside themselves

_SCRIPT_NODES = ("script", "scriptcondition", "precondition")


class Builder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.problems = list(document.problems)
        self.elements: dict[Behaviour, Element] = {}  # that each node was written as
        self.built: set[str] = set()  # the trees that have been reached
        self.calls = Calls(document)
        self._types = node_types()
        self._folded = {tag.casefold(): kind for tag, kind in self._types.items()}
        self._near_tag = cache(lambda tag: near_miss(tag, [*self._types, "SubTree"]))
        self._room = MOST_BEHAVIOURS

    def build(
        self, tree: Tree, parameters: Mapping[str, Any] | None = None, expand: bool = True
    ) -> Behaviour:
        """A tree's root. `parameters` are entries for its blackboard.

        Without `expand`, it is fit only to be drawn: every call of a subtree is a placeholder.
        """
        self._expand = expand
        if expand:
            self.calls.measure(tree)
        keys = Namespace()
        keys.bind(self.document.defaults(tree), keys)
        given = {keys.entry(key): value for key, value in (parameters or {}).items() if key}
        keys.entries |= given
        self._constants = dict(keys.entries)
        self._mentioned: set[str] = set()
        self._users_nodes = False
        self._path: list[Tree] = []
        root = self._tree(tree, keys)
        if keys.entries:
            root = SubTree(tree.id, root, keys.entries)
        wire(root)
        for key in sorted(given.keys() - self._mentioned):
            # A user's node may read keys that the file does not mention.
            if not self._users_nodes or near_miss(key, self._mentioned):
                self._note(tree.element, f'no key "{key}" to set; {suggest(key, self._mentioned)}')
        return root

    def _tree(self, tree: Tree, keys: Namespace) -> Behaviour:
        self.built.add(tree.id)
        self._note(tree.element, *unsupported(tree.element))
        self._path.append(tree)
        roots = [self._node(child, keys) for child in tree.element.children]
        self._path.pop()
        if len(roots) == 1:
            return roots[0]
        hint = "; put them in a <Sequence>" if roots else ""
        self._note(tree.element, f'tree "{tree.id}" must hold one node, not {len(roots)}{hint}')
        return Placeholder(tree.id, roots)

    def _node(self, element: Element, keys: Namespace) -> Behaviour:
        self._note(element, *unsupported(element, ("_autoremap",) if element.is_call else ()))
        children = [self._node(child, keys) for child in element.children]
        entries = [e for port, value in element.ports.items() if (e := keys.entry_in(port, value))]
        self._mentioned.update(entries)
        try:
            if element.is_call:
                node = self._call(element, keys)
            else:
                node = self._make(element, self._type(element), children, keys)
        except (Exception, SystemExit) as error:  # a user's constructor may raise anything
            if self._room < 0:
                raise
            cause = error if isinstance(error, SearchtrackError) else blame(error)
            self._note(element, *str(cause).split("\n"))
            name = element.get("name") or (element.is_call and element.get("ID"))
            node = Placeholder(name or element.tag, children, entries)
        PLACES[node], self.elements[node] = element.place, element
        self._room -= 1 if children or element.is_call else sum(1 for _ in node.iterate())
        if self._room < 0:
            limit = f"the limit of {MOST_BEHAVIOURS:,} behaviours"
            raise SearchtrackError(f"{element.place}: with their insides, the nodes pass {limit}")
        return node

    def _call(self, element: Element, keys: Namespace) -> Behaviour:
        tree = self.calls.callee(element)
        if element.children:
            raise SearchtrackError(
                f"a SubTree takes no children, but holds <{element.children[0].tag}>"
            )
        autoremap = convert(element.get("_autoremap") or False, bool, "_autoremap")
        ports = {k: v for k, v in element.ports.items() if v and k.casefold() != "id"}
        if not autoremap:
            ports = self.document.defaults(tree) | ports
        name = element.get("name") or tree.id
        if not self._expand:
            stub = Placeholder(name)
            stub.drawn_elsewhere = True
            return stub
        inner = keys.call(name, ports, autoremap)
        self._constants |= inner.entries
        node = SubTree(name, self._tree(tree, inner), inner.entries)
        node.blackbox_level = BlackBoxLevel.BIG_PICTURE
        return node

    def _type(self, element: Element) -> NodeType:
        tag = element.tag
        if kind := self._types.get(tag) or self._folded.get(tag.casefold()):
            return kind
        if element.named(*_SCRIPT_NODES):
            raise SearchtrackError(
                f"<{tag}> is a script, and scripts are not supported; use a node"
            )
        if element.named("action", "control", "decorator"):
            raise SearchtrackError(f'<{tag}> needs the name of a node, as ID="…"')
        hint = "`searchtrack nodes` lists them, and --nodes FILE.py adds your own"
        if tag in self.document.trees:
            hint = f'call that tree with <SubTree ID="{tag}"/>'
        elif tag in self.document.declared:
            hint = "TreeNodesModel only describes it; give its code with --nodes FILE.py"
        else:
            hint = self._near_tag(tag) or hint
        raise SearchtrackError(f'no node "{tag}"; {hint}')

    def _make(
        self, element: Element, kind: NodeType, children: list[Behaviour], keys: Namespace
    ) -> Behaviour:
        self._users_nodes |= kind.group == USERS
        ports, faults = self._ports(element, kind, keys)
        if fault := _misfit(kind, element):
            raise SearchtrackError("\n".join([fault, *faults]))
        try:
            node = kind.build(element.get("name"), ports, children, f"/{keys.prefix}")
        except SearchtrackError as error:
            # A port that is misspelt is not also missing.
            faults += [f for f in str(error).split("\n") if not (faults and " needs its " in f)]
        if faults:
            raise SearchtrackError("\n".join(faults))
        declared = self.document.declared.get(kind.tag)
        if element.condition or (declared and declared.named("condition")):
            node.CONDITION = True  # type: ignore[attr-defined]
        if doubt := self._doubt(node, ports):
            self.problems.append(Problem(element.place, doubt, warning=True))
        return node

    def _ports(
        self, element: Element, kind: NodeType, keys: Namespace
    ) -> tuple[dict[str, Any], list[str]]:
        ports: dict[str, Any] = {}
        faults = []
        for word, value in element.ports.items():
            try:
                port = kind.port(word)
            except SearchtrackError as error:
                faults.append(str(error))
                continue
            if port in ports:
                faults.append(f"{port} is given twice")
            if not value.strip() and not (port in kind.inputs and needed(kind.inputs[port])):
                continue  # Groot2 saves a port that was left blank
            if kind.cls is SetBlackboard and port == "output_key" and not key_of(value):
                value = f"{{{value}}}"
            if entry := keys.entry_in(port, value):
                self._mentioned.add(entry)
                value = f"{{{entry}}}"
                value = value if kind.takes_keys(port) else self._constants.get(entry, value)
            elif port == "source_key":  # py_trees' ForEach names its key without braces
                self._mentioned.add(value.lstrip("/"))
            ports[port] = value
        return ports, faults

    def _doubt(self, node: Behaviour, ports: Mapping[str, Any]) -> str | None:
        """Where the format's meaning may not be the author's."""
        if isinstance(node, Parallel) and not ports and not self._path[-1].version_stated:
            return (
                "this Parallel waits for all its children, where py_trees' parser would wait for "
                'one; give success_count or policy, or BTCPP_format="4"'
            )
        if isinstance(node, WhileDoElse) and node.memory:
            tag = self.elements[node.children[0]].tag
            return f'{tag} is an action, so it is asked only once; write <Condition ID="{tag}"/>'
        return None

    def _note(self, element: Element, *messages: str) -> None:
        self.problems += [Problem(element.place, message) for message in messages]


def _misfit(kind: NodeType, element: Element) -> str | None:
    count = len(element.children)
    if kind.kind == "Action" and count:
        first = element.children[0]
        return f"{kind.tag} takes no children, but holds <{first.tag}> at line {first.line}"
    if kind.kind == "Decorator" and count != 1:
        hint = "; put them in a <Sequence>" if count else ""
        return f"{kind.tag} takes one child, not {count}{hint}"
    return f"{kind.tag} needs at least one child" if kind.kind == "Control" and not count else None
