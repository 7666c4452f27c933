"""Pick up whatever is on the table, and turn it before the camera."""

from executive import Schema


def create_root() -> Schema:
    return Schema("inspect", "examine")
