"""A learned schema: its elements, its policy over their states, and its search distributions."""

from typing import Any, Literal, Self, TypeAlias

from pydantic import Field, computed_field, model_validator

from controllers.errors import suggest
from controllers.files import Section
from controllers.state import State
from models.distribution import SearchDistribution
from models.storage import Stored

Vector: TypeAlias = str  # one of X - 0 1 for each element, in order
Action: TypeAlias = tuple[str, ...]  # the elements that run, each subject to those before it

MOST_ELEMENTS = 12


def title_of(name: str) -> str:
    """A schema's name as a node's: "reach_grasp" gives "ReachGrasp"."""
    return name.replace("_", " ").title().replace(" ", "")


class Element(Section):
    """One entry of the state vector: a SEARCH, a TRACK, or a schema that was learned earlier."""

    kind: Literal["search", "track", "schema"]
    of: str  # the search's space, the track's signal, or the schema's name
    signal: str | None = None  # for a schema: what its final TRACK follows instead
    potential: str | None = None
    effector: str | None = None
    reference: tuple[float, ...] | None = None


class SchemaModel(Stored):
    """The last element is the final TRACK, or a schema that ends in it."""

    KIND = "searchtrack schema"
    VERSION = 1

    name: str
    description: str = ""
    elements: dict[str, Element] = Field(min_length=1, max_length=MOST_ELEMENTS)
    policy: dict[Vector, Action]
    distributions: dict[str, SearchDistribution] = {}
    learned_by: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def state(self) -> list[str]:
        """Stored, because a tool that rewrites JSON may sort the elements' keys."""
        return list(self.elements)

    @property
    def start(self) -> Vector:
        return State.UNKNOWN * len(self.elements)

    @property
    def goal(self) -> str:
        return list(self.elements)[-1]

    def action(self, vector: Vector) -> Action:
        """A state that training never met starts the schema over, which is always safe to do."""
        return self.policy.get(vector, self.policy[self.start])

    @model_validator(mode="before")
    @classmethod
    def _in_order(cls, data: Any) -> Any:
        if not (isinstance(data, dict) and "state" in data):
            return data
        data = dict(data)
        state, elements = data.pop("state"), data.get("elements")
        if not isinstance(elements, dict):
            return data
        if not isinstance(state, list) or sorted(map(str, state)) != sorted(elements):
            raise ValueError("state: it must name each of the elements once")
        return data | {"elements": {str(name): elements[str(name)] for name in state}}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.start not in self.policy:
            raise ValueError(f'policy: no action for the first state, "{self.start}"')
        for vector, action in self.policy.items():
            if len(vector) != len(self.elements) or not set(vector) <= set(State):
                raise ValueError(f'policy: "{vector}" is not one of X - 0 1 for each element')
            if not action or len(set(action)) != len(action):
                raise ValueError(f'policy: "{vector}" must list one or more different elements')
        for name in (*self.distributions, *(n for a in self.policy.values() for n in a)):
            if name not in self.elements:
                raise ValueError(f'no element "{name}"; {suggest(name, self.elements)}')
        return self
