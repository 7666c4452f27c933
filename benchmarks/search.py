"""Learning SEARCHTRACK over many seeds: its policy, and what its distribution saves."""

from dataclasses import replace
from statistics import mean

import numpy as np

from benchmarks.trials import seeds
from executive import Executive, Schema, Track
from executive.episode import Setup, play
from executive.evaluation.pool import spread
from executive.training.curriculum import CURRICULUM
from executive.training.schemas import Lesson
from models.library import Library
from models.schema import SchemaModel
from sim.scene import Scene
from sim.world import World

MOVING = {"source": "target", "orbit": {}}
NEVER_SEEN = {"x": 0.06, "y": 0.6}  # 84° to the side; training has the target within 60°
POSES = 25
PARTS = ("in view", "centred")


def measure(count: int = 20) -> dict:
    figures = {}
    for title, one in (("anywhere in reach", anywhere), ("about one place", about_one_place)):
        runs = [done.value for done in spread(one, seeds(count))]
        figures[f"with the target {title}"] = {
            "Figure 1(a) within 25 trials": f"{sum(run['figure'] for run in runs)}/{count}",
            "found where it has never been": f"{sum(run['elsewhere'] for run in runs)}/{count}",
            "robot s until it is": {
                key: {part: mean(run[key][part] for run in runs) for part in PARTS}
                for key in ("learned", "uniform")
            },
        }
    return figures


def anywhere(seed: int) -> dict:
    """As in the curriculum."""
    return _learn_and_find(seed, [MOVING], [MOVING] * POSES)


def about_one_place(seed: int) -> dict:
    """Each seed has a place of its own, round which the middle of the orbit varies by 5 cm."""
    rng = np.random.default_rng(seed)
    distance, heading = rng.uniform((0.42, -1), (0.55, 1))
    spots = distance * np.array([np.cos(heading), np.sin(heading)])
    spots = spots + rng.uniform(-0.05, 0.05, (2 * POSES, 2))
    things = [
        MOVING | {"pose": {"x": x, "y": y, "yaw": rng.uniform(-180, 180)}}
        for x, y in spots.tolist()
    ]
    return _learn_and_find(seed, things[:POSES], things[POSES:])


def _learn_and_find(seed: int, shown: list[dict], sought: list[dict]) -> dict:
    found = {}
    with World() as world:
        lesson = Lesson(replace(CURRICULUM[0], objects=shown), world, Library(), seed)
        for number in range(1, 51):
            lesson.trial()
            if number == 25:
                found["figure"] = is_figure_1a(lesson.schema())
        learned = lesson.schema()
        uniform = learned.model_copy(update={"distributions": {}})
        for key, model in (("learned", learned), ("uniform", uniform)):
            runs = [_find(model, thing, seed * 100 + n, world) for n, thing in enumerate(sought)]
            found[key] = {part: mean(run[part] for run in runs) for part in PARTS}
        found["elsewhere"] = _find(learned, MOVING | {"pose": NEVER_SEEN}, seed, world)["found"]
    return found


def is_figure_1a(model: SchemaModel) -> bool:
    """Try both; track if the cue is there; else search, with the TRACK watching, until it is."""
    both = all(set(model.action(state)) == {"search", "track"} for state in ("XX", "0-", "1-"))
    return both and model.action("00")[0] == "track"


def _find(model: SchemaModel, thing: dict, seed: int, world: World) -> dict:
    """The stimulus is in view from the last tick at which the TRACK had no reference."""
    root, missing = Schema(model), [0.0]
    tracks = [node for node in root.iterate() if isinstance(node, Track)]

    def watch(executive: Executive) -> None:
        if any(track.status.name == "FAILURE" for track in tracks):
            missing.append(executive.runtime.senses.time)

    scene = Scene.model_validate({"objects": {"thing": thing}})
    result = play(Setup(root, scene), seed, world, watch)
    return {"in view": missing[-1], "centred": result.sim_seconds, "found": not result.reason}
