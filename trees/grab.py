"""Pick up whatever is on the table, with no model of it."""

from executive import Schema


def create_root() -> Schema:
    return Schema("pick_up", "grab")
