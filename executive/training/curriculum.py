"""The contexts from which the bundled schemas are learned, each building on those before it."""

import math

import numpy as np
from py_trees.behaviour import Behaviour
from py_trees.composites import Sequence

from controllers.geometry import bearing
from controllers.robot import HEAD
from executive.nodes.leaves import Search
from executive.nodes.schema import Schema
from executive.training.context import Context, Opening, schema, search, track
from sim.scene import Pose
from sim.world import World

THINGS = ("radio", "block", {"source": "block", "scale": 1.4})


def head_anywhere(world: World, rng: np.random.Generator) -> None:
    body = world.robot.body
    joints = body.home.copy()
    joints[HEAD] = rng.uniform(body.lower[HEAD], body.upper[HEAD])
    world.robot.present(joints)


def handed_over(world: World, rng: np.random.Generator) -> None:
    """The trainer holds the object between the open fingers."""
    hand = world.robot.hand()[0]
    x, y, z = hand[:3, 3]
    for thing in world.things.values():
        thing.place(Pose(x=x, y=y, yaw=math.degrees(bearing(hand[:3, 0]))))
        top = thing.bounds()[1, 2]
        thing.place(Pose(x=x, y=y, yaw=math.degrees(bearing(hand[:3, 0]))), z + 0.02 - top)


def hand_in_the_way(world: World, rng: np.random.Generator) -> Behaviour:
    """The hand stands over the object, as it does after a miss."""
    look, reach = Schema("search_track", signal="shape"), Search("grasp", goal=[0, 0, 0.06, 0])
    return Sequence("hover", memory=True, children=[look, reach])


def after(name: str) -> Opening:
    """A trial that begins where a learned schema ends."""
    return lambda world, rng: Schema(name)


CURRICULUM = (
    Context(
        "search_track",
        {"search": search("gaze"), "track": track("motion")},
        objects=[{"source": "target", "orbit": {}}],
        openings=[head_anywhere],
        trials=50,
        description="Find a visual cue with the head, and centre it.",
    ),
    Context(
        "touch",
        {"close": search("opening"), "press": track("grip force")},
        objects=[{"source": "block", "scale": s, "fixed": True} for s in (0.3, 0.7, 1.1, 1.5)],
        openings=[handed_over],
        trials=120,
        description="Close the fingers until they feel something, and grip it.",
    ),
    Context(
        "reach_grasp",
        {
            "withdraw": track("withdrawal"),
            "look": schema("search_track", signal="shape"),
            "reach": search("grasp"),
            "touch": schema("touch"),
        },
        objects=THINGS,
        openings=[None, hand_in_the_way],
        trials=60,
        description="Find something on the table, reach for it, and grip it.",
    ),
    Context(
        "pick_up",
        {"grasp": schema("reach_grasp"), "lift": track("lift"), "load": track("load")},
        objects=THINGS,
        openings=[None, after("reach_grasp")],
        trials=60,
        description="Grasp something unless it is in hand, lift it, and confirm by touch.",
    ),
    Context(
        "place",
        {"lower": search("setdown"), "rest": track("support")},
        objects=THINGS,
        openings=[after("pick_up")],
        trials=30,
        description="Lower what the hand holds until something takes its weight.",
    ),
    Context(
        "inspect",
        {"pick": schema("pick_up"), "present": search("presentation"), "turn": track("sides")},
        objects=THINGS,
        trials=48,
        description="Pick something up, hold it near the camera, and turn it.",
    ),
)
