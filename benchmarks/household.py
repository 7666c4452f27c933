"""Learning the scanned YCB objects, then picking them alone, in clutter, and tidying them."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.trials import YCB, Trial, alone, run_all, seeds, tally
from executive.evaluation.pool import spread
from executive.training.assignments import Assignment, learn_object
from models.objects import ObjectModel

STRANGERS = [
    {"source": "target"},
    {"source": "block", "scale": 1.4},
    {"source": "radio", "scale": 0.7},
]
BINS = {"bin": {"x": 0.2, "y": -0.47}, "red_bin": {"x": 0.2, "y": 0.47}}
SMALL = ("banana", "foam_brick", "large_marker", "lemon", "rubiks_cube", "tomato_soup_can")


def measure(each: int = 50) -> dict:
    """Set MODELS to a folder to keep the learned objects in, and to reuse them from."""
    sources = {path.stem: path for path in sorted(YCB.glob("*.urdf"))}
    if not sources:
        return {"skipped": f"needs the YCB objects in {YCB}"}
    with tempfile.TemporaryDirectory() as scratch:
        models = os.environ.get("MODELS", scratch)
        figures: dict = {"CPU s to learn": learn(sources, Path(models))}
        trials = []
        for block, (name, path) in enumerate(sources.items()):
            for rest, count in (("upright", each), ("any", each * 2 // 5)):
                scene = alone(name, path, rest=rest)
                for seed in seeds(count, block):
                    trials.append(
                        Trial(("pick", rest, name), "pick", scene, seed, {"object": name}, models)
                    )
                    trials.append(Trial(("grab", rest, name), "grab", scene, seed))
        groups = run_all(trials)
        for tree, rest in dict.fromkeys(group[:2] for group in groups):
            mine = {g[2]: outcomes for g, outcomes in groups.items() if g[:2] == (tree, rest)}
            mine["all"] = sum(mine.values(), [])
            figures[f"{tree}, {rest}"] = {name: tally(outcomes) for name, outcomes in mine.items()}
        figures["one of five"] = tally(run_all(cluttered(sources, models, 2 * each))["clutter"])
        tables = run_all(untidy(sources, models, each))["tidy"]
        misplaced = sum(len(outcome.result.faults) for outcome in tables)
        figures["tidy"] = {"tables": tally(tables), "objects": f"{4 * each - misplaced}/{4 * each}"}
    return figures


def learn(sources: dict[str, Path], out: Path) -> dict[str, float]:
    work = [
        Assignment(p, n) for n, p in sources.items() if not (out / f"objects/{n}.json").exists()
    ]
    seconds = {}
    for done in spread(_timed, work) if work else ():
        model, seconds[done.item.name] = done.value
        model.write(out / "objects" / f"{model.name}.json")
    return seconds


def cluttered(sources: dict[str, Path], models: str, count: int) -> list[Trial]:
    trials = []
    for seed in seeds(count):
        rng = np.random.default_rng(seed)
        names = rng.choice(list(sources), 4, replace=False).tolist()
        objects = {name: {"source": str(sources[name])} for name in names}
        objects["stranger"] = STRANGERS[rng.integers(len(STRANGERS))]
        scene = {"objects": objects, "goal": {"lifted": names[0]}}
        trials.append(Trial("clutter", "pick", scene, seed, {"object": names[0]}, models))
    return trials


def untidy(sources: dict[str, Path], models: str, count: int) -> list[Trial]:
    trials = []
    for seed in seeds(count):
        names = np.random.default_rng(seed).choice(SMALL, 4, replace=False).tolist()
        homes = dict(zip(names, 2 * list(BINS), strict=True))
        objects = {name: {"source": name, "pose": pose} for name, pose in BINS.items()}
        objects |= {name: {"source": str(sources[name])} for name in names}
        rules = "; ".join(f"{', '.join(n for n in names if homes[n] == b)} > {b}" for b in BINS)
        scene = {"objects": objects, "goal": {"inside": homes}}
        trials.append(Trial("tidy", "tidy", scene, seed, {"rules": rules}, models))
    return trials


def _timed(item: Assignment) -> tuple[ObjectModel, float]:
    started = time.process_time()
    return learn_object(item), time.process_time() - started
