"""The paper's figures, each from runs that are made now."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from py_trees.common import Status

from controllers.colours import COLOURS
from controllers.errors import SearchtrackError
from executive.episode import Result, Setup, play
from executive.figures.canvas import PAINTS, picture, plain
from executive.figures.objects import plot_objects
from executive.figures.posterior import draw_goals, plot_run
from executive.figures.schemas import plot_lessons
from executive.figures.states import LEGEND, Transitions, draw_policy
from executive.loop import Executive
from executive.nodes.schema import Schema
from executive.training.curriculum import CURRICULUM, head_anywhere
from executive.training.schemas import Lesson
from models.information import Outlook
from models.instances import Instance
from models.library import Library
from models.schema import Vector
from sim.scene import Scene
from sim.world import World

GRASPS = 6  # runs of ReachGrasp that its diagram counts
SNATCHED = 2.0  # s into every other one, when the object is moved from under the hand
EVIDENCE = {"shape": "bounding box", "green": "green piece", "black": "antenna", "yellow": "knob"}
DRAWN = 300  # samples of each posterior


def reproduce(out: Path, seed: int = 0, models: Path | None = None) -> Iterator[Path]:
    """Writes the figures into a folder, giving each one's path as it is done."""
    library = Library(models)
    with World() as world:
        lesson = Lesson(CURRICULUM[0], world, library, seed)
        for _ in range(lesson.context.trials):
            lesson.trial()
        plot_lessons([lesson], path := out / "figure1.png")
        yield path
        plot_hierarchy(library, watch_grasps(world, library, seed), path := out / "figure2.png")
        yield path
        plot_objects([library.object("radio")], path := out / "figure4.png")
        yield path
        result, radio = watch_radio(world, models, seed)
        plot_evidence(after_one_look(radio, world), seed, path := out / "figure5.png")
        yield path
        plot_run(result, path := out / "figure6.png")
        yield path


def watch_grasps(world: World, library: Library, seed: int) -> dict[str, Transitions]:
    """The transitions that ReachGrasp makes, and each schema inside it."""
    transitions: dict[str, Transitions] = defaultdict(Counter)
    last: dict[Schema, Vector] = {}

    def watch(executive: Executive) -> None:
        for node in (node for node in executive.root.iterate() if isinstance(node, Schema)):
            running = node.status is Status.RUNNING
            if not (running or node in last):
                continue
            if (before := last.pop(node, node.model.start)) != node.vector:
                transitions[node.model.name][before, node.vector] += 1
            if running:
                last[node] = node.vector

    def look_away(executive: Executive) -> None:
        head_anywhere(world, executive.runtime.rng)

    for number in range(GRASPS):
        events = [{"at": SNATCHED, "move": "radio", "to": "random"}] * (number % 2)
        scene = Scene.model_validate({"objects": {"radio": {"source": "radio"}}, "events": events})
        with library.in_use():
            root = Schema("reach_grasp")
        play(Setup(root, scene), GRASPS * seed + number, world, watch, look_away)
    return transitions


def plot_hierarchy(library: Library, transitions: dict[str, Transitions], path: Path) -> None:
    outer = library.schema("reach_grasp")
    inner = {name: e.of for name, e in outer.elements.items() if e.kind == "schema"}
    with picture(path, 11, 5.6) as figure:
        grid = figure.add_gridspec(2, max(1, len(inner)))
        panels = [(grid[0, :], "", outer.name)]
        panels += [(grid[1, n], f"its {name}: ", of) for n, (name, of) in enumerate(inner.items())]
        for cell, role, name in panels:
            schema, axes = library.schema(name), figure.add_subplot(cell)
            draw_policy(axes, schema, transitions[schema.name])
            title = f"{role}{name}, over [{' '.join(schema.elements)}]"
            axes.set_title(plain(title, 60), loc="center", weight="bold")
        figure.supxlabel(LEGEND, size=9, color="0.35")


def watch_radio(world: World, models: Path | None, seed: int) -> tuple[Result, Instance]:
    """Algorithm 1 on the radio, and the thing as the robot first saw it."""
    seen: list[Instance] = []

    def watch(executive: Executive) -> None:
        if not seen:
            seen.extend(executive.runtime.table.instances)

    result = play(Setup("radio", None, models, {"strategy": "paper"}), seed, world, watch)
    if not seen:
        raise SearchtrackError(f"the robot never found the radio: {result.reason}")
    return result, seen[0]


def after_one_look(radio: Instance, world: World) -> dict[str, Instance]:
    """For each of the paper's four features, the thing with no other evidence."""
    things = {}
    for kind in EVIDENCE:
        thing = Instance(radio.belief.catalogue, radio.first_seen, world.robot.body.table_height)
        thing.measure([kind], radio.first_seen)
        things[kind] = thing
    return things


def plot_evidence(things: dict[str, Instance], seed: int, path: Path) -> None:
    rng, paints = np.random.default_rng(seed), np.array([PAINTS[name] for name in COLOURS])
    with picture(path, 3.5 * len(things), 4.1) as figure:
        figure.suptitle("The grasp posterior (red) given one feature, over the camera's points")
        panels = figure.subplots(1, len(things))
        for letter, axes, (kind, thing) in zip("abcd", panels, things.items(), strict=True):
            belief = thing.belief.given(thing.belief.catalogue.rows_of(["radio"]))
            upwards = np.argsort(thing.blob.points[:, 2])
            points, colours = thing.blob.points[upwards, :2], paints[thing.blob.colours[upwards]]
            draw_goals(axes, points, belief.posterior("grasp", rng, DRAWN), colours)
            entropy = Outlook(belief, "grasp", rng).entropy
            found = "" if thing.evidence[kind] else ", which was missed"
            axes.set_title(f"({letter}) {EVIDENCE[kind]}{found}\nentropy {entropy:.1f} nats")
