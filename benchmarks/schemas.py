"""Learning schemas, over many seeds."""

import tempfile
from dataclasses import replace
from statistics import mean, median

from py_trees.behaviour import Behaviour

from benchmarks import SEARCHTRACK, timed
from benchmarks.trials import YCB, Trial, alone, run_all, seeds, tally
from executive import Schema, search, track
from executive.episode import Result, Setup, play
from executive.evaluation.pool import spread
from executive.training.curriculum import CURRICULUM
from executive.training.schemas import Lesson
from models.library import Library
from models.schema import SchemaModel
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
MOVING = {"source": "target", "orbit": {}}
NEVER_SEEN = {"x": 0.06, "y": 0.6}  # 84° to the side; training has the target within 60°
POSES = 5


def measure(count: int = 20) -> dict:
    runs = [done.value for done in spread(one_seed, seeds(count))]

    def total(key: str) -> float:
        return sum(run[key] for run in runs)

    figures = {
        "Figure 1(a) within 25 trials": f"{total('figure')}/{count}",
        "s to find the stimulus": {key: total(key) / count for key in ("learned", "uniform")},
        "found where it has never been": f"{total('elsewhere')}/{count}",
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
            for number in range(1, lesson.context.trials + 1):
                found["foundations"] += lesson.trial().seconds
                if (name, number) == ("search_track", 25):
                    found["figure"] = is_figure_1a(lesson.schema())
            library.unsaved[name] = lesson.schema()

        learned = library.unsaved["search_track"]
        uniform = learned.model_copy(update={"distributions": {}})
        for key, model in (("learned", learned), ("uniform", uniform)):
            found[key] = mean(episode(Schema(model), MOVING, n).sim_seconds for n in range(POSES))
        elsewhere = episode(Schema(learned), MOVING | {"pose": NEVER_SEEN}, 0)
        found["elsewhere"] = elsewhere.status == "SUCCESS"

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


def is_figure_1a(model: SchemaModel) -> bool:
    """Try both; track if the cue is there; else search, with the TRACK watching, until it is."""
    both = all(set(model.action(state)) == {"search", "track"} for state in ("XX", "0-", "1-"))
    return both and model.action("00")[0] == "track"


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
