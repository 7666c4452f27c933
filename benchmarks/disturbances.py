"""`pick` over the catalogue and the radio while the world misbehaves; then the other trees."""

import tomllib
from collections.abc import Callable

import numpy as np

from benchmarks.trials import CATALOGUE, Trial, alone, run_all, seeds, tally
from executive.loader import find_tree

Rng = np.random.Generator


def _event(when: Callable[[Rng], float | str], **what: object) -> Callable[[dict, str, Rng], None]:
    def add(scene: dict, name: str, rng: Rng) -> None:
        named = {key: name if value is ... else value for key, value in what.items()}
        scene["events"].append({"at": when(rng), **named})

    return add


def _camera(key: str, value: float) -> Callable[[dict, str, Rng], None]:
    return lambda scene, name, rng: scene["camera"].update({key: value})


def _object(key: str, value: float) -> Callable[[dict, str, Rng], None]:
    return lambda scene, name, rng: scene["objects"][name].update({key: value})


def _lookalike(scene: dict, name: str, rng: Rng) -> None:
    """A sibling lies parallel to it, 11 cm away."""
    siblings = [o for o in CATALOGUE if o != name and o.split("_")[0] == name.split("_")[0]]
    x, y, yaw = rng.uniform((0.44, -0.2, -180), (0.53, 0.2, 180)).tolist()
    dx, dy = (0.11 * np.array([-np.sin(np.radians(yaw)), np.cos(np.radians(yaw))])).tolist()
    scene["objects"][name]["pose"] = {"x": x, "y": y, "yaw": yaw}
    twin = {"source": str(rng.choice(siblings))} if siblings else {"source": name, "scale": 0.85}
    scene["objects"]["twin"] = twin | {"pose": {"x": x + dx, "y": y + dy, "yaw": yaw}}


DISTURBANCES = {
    "moved before the reach": _event(lambda rng: rng.uniform(0.2, 0.8), move=...),
    "moved during the reach": _event(lambda rng: rng.uniform(1.2, 2.4), move=...),
    "knocked from the hand": _event(lambda rng: "lifted", knock=...),
    "beside a look-alike": _lookalike,
    "view blocked for 2 s": _event(lambda rng: rng.uniform(0.0, 1.0), block=2.0),
    "20% of frames dropped": _camera("dropped_frames", 0.2),
    "3 mm of depth noise": _camera("depth_noise", 0.003),
    "30% dimmer": _camera("light", 0.7),
    "30% brighter": _camera("light", 1.3),
    "head off by 0.5°": _camera("calibration_error", 0.5),
    "friction halved": _object("friction_factor", 0.5),
    "mass doubled": _object("mass_factor", 2.0),
}
REMOVED = {"removed": _event(lambda rng: rng.uniform(0.0, 2.0), remove=...)}
OTHER_TREES = {"grab": 100, "radio": 100, "recognise": 100, "examine": 50, "follow": 50, "tidy": 25}


def measure(each: int = 100, mixed: int = 850) -> dict:
    trials = [
        trial(kind, [kind], seed)
        for block, kind in enumerate(DISTURBANCES | REMOVED)
        for seed in seeds(each, block)
    ]
    for group, size in (("pairs", 2), ("triples", 3)):
        for seed in seeds(mixed, 20 + size):
            kinds = np.random.default_rng([seed, 1]).choice(list(DISTURBANCES), size, replace=False)
            trials.append(trial(group, kinds.tolist(), seed))
    for tree, count in OTHER_TREES.items():
        trials += [in_own_scene(tree, seed) for seed in seeds(count * each // 100, 30)]
    groups = run_all(trials)
    everything = sum(groups.values(), [])
    others = {tree: tally(groups.pop(tree)) for tree in OTHER_TREES if tree in groups}
    gone = [outcome.result for outcome in groups.pop("removed")]
    return {group: tally(outcomes) for group, outcomes in groups.items()} | {
        "all that can be recovered from": tally(sum(groups.values(), [])),
        "removed, and said so": f"{sum('is there' in (r.reason or '') for r in gone)}/{each}",
        "other trees, under pairs": others,
        "episodes": len(everything),
        "false successes": sum(outcome.result.false_success for outcome in everything),
        "which were": [(o.trial, o.result.faults) for o in everything if o.result.false_success],
        "at the time limit": sum("time limit" in (o.result.reason or "") for o in everything),
        "with a joint past a limit": sum(bool(outcome.violations) for outcome in everything),
    }


def trial(group: str, kinds: list[str], seed: int) -> Trial:
    rng = np.random.default_rng(seed)
    name = str(rng.choice([*CATALOGUE, "radio"]))
    scene = alone(name) | {"events": [], "camera": {}}
    for kind in kinds:
        (DISTURBANCES | REMOVED)[kind](scene, name, rng)
    return Trial(group, "pick", scene, seed, {"object": name})


def in_own_scene(tree: str, seed: int) -> Trial:
    rng = np.random.default_rng(seed)
    text = find_tree(tree).with_suffix(".toml").read_text(encoding="utf-8")
    scene = tomllib.loads(text) | {"events": [], "camera": {}}
    name = str(rng.choice([name for name in scene["objects"] if "bin" not in name]))
    kinds = [kind for kind, add in DISTURBANCES.items() if add is not _lookalike]
    for kind in rng.choice(kinds, 2, replace=False):
        DISTURBANCES[kind](scene, name, rng)
    return Trial(tree, tree, scene, seed)
