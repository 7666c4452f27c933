"""A schema of your own: the robot learns how to get its hand over a thing. Learn it first."""

from executive import Context, Schema, schema, track

HOVER = Context(
    "hover",
    {
        "look": schema("search_track", signal="shape"),
        "over": track("shape feature", reference=[0.2]),  # the last element is the goal
    },
    objects=["block", "radio"],
    trials=12,
    description="Find a thing, and hold the hand 20 cm above it.",
)


def create_root() -> Schema:
    return Schema("hover")
