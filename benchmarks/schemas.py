"""Learning REACHGRASP over many seeds, on top of schemas and from primitives."""

import tempfile
from dataclasses import replace
from statistics import median

from py_trees.behaviour import Behaviour

from benchmarks import SEARCHTRACK, timed
from benchmarks.trials import YCB, Trial, alone, run_all, seeds, tally
from executive import Schema, search, track
from executive.episode import Result, Setup, play
from executive.evaluation.pool import spread
from executive.training.curriculum import CURRICULUM
from executive.training.schemas import Lesson
from models.library import Library
from sim.scene import Scene
from sim.world import World

CONTEXTS = {context.name: context for context in CURRICULUM}
PRIMITIVES = replace(
    CONTEXTS["reach_grasp"],
    name="from_primitives",
    trials=1000,
    elements={
        "withdraw": track("withdrawal"),
        "gaze": search("gaze"),
        "centre": track("shape"),
        "reach": search("grasp"),
        "close": search("opening"),
        "press": track("grip force"),
    },
)
IN_A_ROW = 6  # trials of the policy that must converge, for a schema to count as learned
LONGEST = 2.5  # times the robot time on top of schemas, after which primitives are stopped
POSES = 5


def measure(count: int = 20) -> dict:
    runs = [done.value for done in spread(one_seed, seeds(count), patience=3600)]

    def total(key: str) -> float:
        return sum(run[key] for run in runs)

    figures = {
        "robot s to learn REACHGRASP": {
            "on top of schemas": total("schemas") / count,
            "those schemas themselves": total("foundations") / count,
            "from primitives, at least": total("primitives") / count,
            "median ratio, at least": median(run["primitives"] / run["schemas"] for run in runs),
            "seeds in which primitives got there": total("got there"),
        },
        "grasps in new poses": f"{total('grasps')}/{count * POSES}",
    }
    return figures | {"the whole curriculum": _from_nothing()}


def one_seed(seed: int) -> dict:
    library, found = Library(), {"foundations": 0.0}
    with World() as world:

        def episode(root: Behaviour, thing: dict, number: int) -> Result:
            scene = Scene.model_validate({"objects": {"thing": thing}, "goal": {"lifted": "thing"}})
            return play(Setup(root, scene), seed * 100 + number, world)

        for name in ("search_track", "touch"):
            lesson = Lesson(CONTEXTS[name], world, library, seed)
            while not lesson.finished:
                found["foundations"] += lesson.trial().seconds
            library.unsaved[name] = lesson.schema()

        lesson = Lesson(CONTEXTS["reach_grasp"], world, library, seed)
        found["schemas"], _ = _until_learned(lesson, float("inf"))
        while not lesson.finished:
            lesson.trial()
        library.unsaved["reach_grasp"] = lesson.schema()
        with library.in_use():
            lifts = [episode(Schema("pick_up"), {"source": "radio"}, n) for n in range(POSES)]
        found["grasps"] = sum(bool(result.goal_met) for result in lifts)
        flat = Lesson(PRIMITIVES, world, library, seed)
        found["primitives"], found["got there"] = _until_learned(flat, LONGEST * found["schemas"])
    return found


def _until_learned(lesson: Lesson, most: float) -> tuple[float, bool]:
    seconds, streak = 0.0, 0
    while streak < IN_A_ROW and seconds < most and len(lesson.trials) < PRIMITIVES.trials:
        trial = lesson.trial()
        seconds += trial.seconds
        if trial.on_policy:
            streak = (streak + 1) * trial.converged
    return seconds, streak == IN_A_ROW


def _from_nothing() -> dict:
    sources = {"radio": "radio"} | {
        name: path for name in ("banana", "foam_brick") if (path := YCB / f"{name}.urdf").exists()
    }
    with tempfile.TemporaryDirectory() as out:
        timing = timed(SEARCHTRACK, "learn", "schemas", "--out", out, "--seed", seeds(1)[0])
        groups = run_all(
            Trial(f"grab {name} with them", "grab", alone(name, source), seed, {}, out)
            for name, source in sources.items()
            for seed in seeds(100)
        )
    return {"s to relearn": timing.wall} | {group: tally(found) for group, found in groups.items()}
