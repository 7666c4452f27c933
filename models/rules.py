"""A policy's table, minimised into a few rules that a person can read."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import TypeAlias

from controllers.state import State
from models.schema import Action, SchemaModel, Vector

Clause: TypeAlias = dict[int, str]  # the states allowed at some places of the vector
KNOWN = "-01"


@dataclass(frozen=True)
class Rule:
    action: Action
    clauses: list[Clause]

    def holds(self, vector: Vector) -> bool:
        return any(_matches(clause, vector) for clause in self.clauses)

    def wording(self, names: list[str]) -> str:
        return "when " + ", or ".join(
            " and ".join(f"{names[place]} is {'/'.join(states)}" for place, states in c.items())
            for c in self.clauses
        )


def minimise(schema: SchemaModel) -> list[Rule]:
    """One rule for each action but the first state's, which is taken when no rule holds.

    The rules exclude each other, and agree with `schema.action` in every state that can arise.
    """
    key = tuple(schema.elements), tuple(schema.policy.items())
    if key not in _minimised:
        _minimised[key] = _minimise(schema)
    return _minimised[key]


_minimised: dict[object, list[Rule]] = {}  # a planner compiles one policy a dozen times


def _minimise(schema: SchemaModel) -> list[Rule]:
    table = {vector: schema.action(vector) for vector in possible_states(schema)}
    rules = []
    for action in dict.fromkeys(schema.policy.values()):
        if action != schema.action(schema.start):
            mine = [vector for vector in table if table[vector] == action]
            others = [vector for vector in table if table[vector] != action]
            rules.append(Rule(action, _cover(mine, others)))
    return rules


def possible_states(schema: SchemaModel) -> Iterator[Vector]:
    """Those in the table, and those that its actions can lead to: X for whatever is not running."""
    yield from schema.policy
    for action in dict.fromkeys(schema.policy.values()):
        choices = (KNOWN if name in action else State.UNKNOWN for name in schema.elements)
        yield from map("".join, product(*choices))


def _cover(wanted: list[Vector], unwanted: list[Vector]) -> list[Clause]:
    clauses: list[Clause] = []
    for vector in wanted:
        if any(_matches(clause, vector) for clause in clauses):
            continue
        clause = dict(enumerate(vector))
        for place in sorted(clause, key=lambda place: vector[place] != State.UNKNOWN):
            wider = {p: state for p, state in clause.items() if p != place}
            if not any(_matches(wider, other) for other in unwanted):
                clause = wider
        clauses.append(clause)
    for clause in clauses.copy():
        rest = [other for other in clauses if other is not clause]
        if all(any(_matches(other, vector) for other in rest) for vector in wanted):
            clauses = rest
    return _merge(clauses)


def _merge(clauses: list[Clause]) -> list[Clause]:
    """Join clauses that differ only in the state of one element."""
    for one, other in combinations(clauses, 2):
        differing = [place for place in one if one[place] != other.get(place)]
        if one.keys() == other.keys() and len(differing) == 1:
            place = differing[0]
            joined = one | {place: "".join(sorted({*one[place], *other[place]}))}
            return _merge([joined if c is one else c for c in clauses if c is not other])
    return clauses


def _matches(clause: Clause, vector: Vector) -> bool:
    return all(vector[place] in states for place, states in clause.items())
