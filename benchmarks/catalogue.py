"""The bundled trees on the bundled objects."""

import shutil
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.trials import CATALOGUE, YCB, Trial, alone, run_all, seeds, tally
from executive import evaluate
from models.library import BUNDLED

EXAMPLES = Path(__file__).parents[1] / "examples"


def measure(episodes: int = 100) -> dict:
    each = list(enumerate(seeds(len(CATALOGUE) * 10)))
    cycle = [(CATALOGUE[number % len(CATALOGUE)], seed) for number, seed in each]
    radio = alone("radio")
    trials = [
        Trial(f"{tree} the radio", tree, radio, s)
        for tree in ("grab", "radio")
        for s in seeds(episodes)
    ]
    trials += [
        Trial("radio on the xArm6", "radio", radio | {"robot": "xarm6"}, s) for s in seeds(episodes)
    ]
    trials += [Trial("pick", "pick", alone(name), s, {"object": name}) for name, s in cycle]
    trials += [Trial("grab", "grab", alone(name), s) for name, s in cycle]
    trials += [Trial("recognise", "recognise", _asking(name, name), s) for name, s in cycle]
    strangers = sorted(YCB.glob("*.urdf"))
    trials += [
        Trial(f"grab the {path.stem}", "grab", alone("thing", path), seed)
        for path in strangers
        if path.stem in ("banana", "foam_brick")
        for seed in seeds(episodes)
    ]
    trials += [
        Trial("recognise, scanned strangers", "recognise", _asking(path, "unknown"), seed)
        for path in strangers
        for seed in seeds(10)
    ]
    trials += [
        Trial("recognise, 15% larger strangers", "recognise", _asking(name, "unknown", 1.15), s)
        for name, s in cycle[:60]
    ]
    groups = run_all(trials)
    figures: dict = {group: tally(outcomes) for group, outcomes in groups.items()}
    picks = [outcome.result for outcome in groups["pick"] if outcome.result.decisions]
    figures["pick's first grasp"] = {
        "predicted": mean(result.decisions[0].predicted_success for result in picks),
        "achieved": mean(bool(r.goal_met) and r.grasp_attempts == 1 for r in picks),
    }
    for tree, count in (("follow", 30), ("examine", 30), (next(EXAMPLES.glob("01*.py")), episodes)):
        summary = evaluate(tree, episodes=count, seed=seeds(1)[0]).summary
        figures[Path(tree).stem] = (
            f"{summary['goal_met']}/{count}, {summary['false_successes']} false"
        )
    return figures | {"a look-alike without a model is unknown": _left_out()}


def _asking(source: Path | str, answer: str, scale: float = 1.0) -> dict:
    return alone("thing", source, scale=scale) | {"goal": {"recognised": answer}}


def _left_out() -> str:
    """Each object in turn, with its model replaced by a copy of an unrelated one."""
    with tempfile.TemporaryDirectory() as folder:
        trials = []
        for name in CATALOGUE:
            objects = Path(folder, name, "objects")
            objects.mkdir(parents=True)
            shutil.copy(BUNDLED / "objects" / "bin.json", objects / f"{name}.json")
            scene, models = _asking(name, "unknown"), str(objects.parent)
            trials += [Trial("all", "recognise", scene, seed, {}, models) for seed in seeds(5)]
        return tally(run_all(trials)["all"])
