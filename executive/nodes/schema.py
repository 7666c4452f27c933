"""The compiler: a learned policy becomes a reactive subtree."""

from collections.abc import Mapping
from contextvars import ContextVar
from functools import partial
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import BlackBoxLevel
from py_trees.ports import PortInformation

from controllers.errors import SearchtrackError
from controllers.features import Feature
from controllers.signals.base import Signal
from executive.nodes.leaves import Search, Track
from executive.nodes.ports import Ported
from executive.nodes.skill import Skill
from models.distribution import SearchDistribution
from models.library import current_library
from models.rules import Rule, minimise
from models.schema import Element, SchemaModel, title_of

LARGEST = 5000  # nodes that one schema may compile to

_enclosing: ContextVar[tuple[str, ...]] = ContextVar("enclosing", default=())


class Schema(Ported, Skill):
    """A learned schema: SUCCESS once its final TRACK converges, FAILURE when its search is spent.

    Its policy is compiled into guarded branches of `Search` and `Track` leaves and other schemas.
    """

    INPUT_PORTS = {
        "schema": PortInformation(str | SchemaModel, description="which one; it cannot be a key"),
        "signal": PortInformation(str | Signal, False, "what the final TRACK follows instead"),
        "goal": PortInformation(list[float], False, "for its SEARCH to take, instead of drawing"),
    }
    OUTPUT_PORTS = {"feature": PortInformation(Feature, False, "what the final TRACK measured")}

    def __init__(self, schema: str | SchemaModel = "", name: str = "", **ports: Any) -> None:
        model = current_library().schema(schema) if isinstance(schema, str) else schema
        ports = {port.strip().casefold(): value for port, value in ports.items()}
        signal, goal, feature = map(ports.get, ("signal", "goal", "feature"))
        title = title_of(model.name)
        name = name or (f"{title} {signal}" if signal else title)
        super().__init__(name, {"schema": model.name, **ports}, elements=model.elements)
        self.model = model
        self._rules = minimise(model)
        if model.name in _enclosing.get():
            cycle = " → ".join((*_enclosing.get(), model.name))
            raise SearchtrackError(f"a schema contains itself: {cycle}")

        def build(key: str) -> Behaviour:
            final = {"signal": signal, "feature": feature} if key == model.goal else {}
            try:
                return build_element(model.elements[key], model.distributions.get(key), goal, final)
            except SearchtrackError as error:
                file = current_library().files("schemas").get(model.name)
                if not file or any(port is not None for port in (goal, *final.values())):
                    raise
                raise SearchtrackError(f"{file}: elements.{key}: {error}") from None

        token = _enclosing.set((*_enclosing.get(), model.name))
        try:
            first = model.action(model.start)
            wording = "at first, and otherwise" if self._rules else "always"
            self.add_branch(wording, self._no_rule_holds, first, build)
            for rule in self._rules:
                wording = rule.wording([*model.elements])
                self.add_branch(wording, partial(self._holds, rule), rule.action, build)
        finally:
            _enclosing.reset(token)
        inner = [node for node in self.iterate() if node is not self]
        for node in inner:  # py-trees-render would read a colon as a port, and merge nodes
            node.name = node.name.replace(":", " ")
        if len(inner) > LARGEST:
            raise SearchtrackError(f'schema "{model.name}" has more than {LARGEST} nodes')
        # `py-trees-render --level` folds the lowest schemas first.
        below = [node.blackbox_level for node in inner if isinstance(node, Schema)]
        self.blackbox_level = BlackBoxLevel(min(max(below, default=0) + 1, 3))

    def _holds(self, rule: Rule) -> bool:
        return rule.holds(self.vector)

    def _no_rule_holds(self) -> bool:
        return not any(rule.holds(self.vector) for rule in self._rules)


def build_element(
    element: Element,
    distribution: SearchDistribution | None = None,
    goal: Any = None,
    final: Mapping[str, Any] | None = None,
) -> Behaviour:
    """The node for one element. `final` holds ports that override a final TRACK's."""
    given: dict[str, Any] = {
        port: value for port, value in (final or {}).items() if value is not None
    }
    if element.kind == "search":
        return Search(element.of, distribution=distribution, goal=goal)
    if element.kind == "schema":
        return Schema(element.of, "", **{"signal": element.signal} | given)
    ports = element.model_dump(include={"potential", "effector", "reference"})
    return Track(**{"signal": element.of} | ports | given)
