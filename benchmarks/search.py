"""Learning SEARCHTRACK over many seeds: its policy, and what its distribution saves."""

from statistics import mean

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


def measure(count: int = 20) -> dict:
    runs = [done.value for done in spread(one_seed, seeds(count))]
    figures = {key: f"{sum(run[key] for run in runs)}/{count}" for key in ("figure", "elsewhere")}
    times = {
        key: {part: mean(run[key][part] for run in runs) for part in ("in view", "centred")}
        for key in ("learned", "uniform")
    }
    return {
        "Figure 1(a) within 25 trials": figures["figure"],
        "found where it has never been": figures["elsewhere"],
        "robot s until the stimulus is": times,
    }


def one_seed(seed: int) -> dict:
    found = {}
    with World() as world:
        lesson = Lesson(CURRICULUM[0], world, Library(), seed)
        for number in range(1, 51):
            lesson.trial()
            if number == 25:
                found["figure"] = is_figure_1a(lesson.schema())
        learned = lesson.schema()
        uniform = learned.model_copy(update={"distributions": {}})
        for key, model in (("learned", learned), ("uniform", uniform)):
            runs = [_find(model, MOVING, seed * 100 + n, world) for n in range(POSES)]
            found[key] = {part: mean(run[part] for run in runs) for part in ("in view", "centred")}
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
