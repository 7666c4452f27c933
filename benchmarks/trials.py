"""Running many kinds of episode on all cores, and counting what happened."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import mean

from executive.episode import Result, Setup, play
from executive.evaluation.pool import spread
from sim.scene import Scene
from sim.world import World

FIRST_SEED = int(os.environ.get("FIRST_SEED", "500000"))  # nothing was tuned on these
CATALOGUE = [
    f"{family}_{kind}"
    for family in ("bar", "box", "mallet")
    for kind in ("plain", "oiled", "waxed", "loaded")
]
YCB = Path(__file__).parents[2] / "shared" / "data" / "ycb"
BATCH = 10


@dataclass(frozen=True)
class Trial:
    group: Hashable
    tree: str
    scene: dict
    seed: int
    parameters: dict = field(default_factory=dict)
    models: str | None = None


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    result: Result
    violations: list[str]  # of joint limits


def alone(name: str, source: str | Path | None = None, **more: object) -> dict:
    """A scene in which one object is to be lifted."""
    return {"objects": {name: {"source": str(source or name), **more}}, "goal": {"lifted": name}}


def seeds(count: int, block: int = 0) -> range:
    return range(FIRST_SEED + 1000 * block, FIRST_SEED + 1000 * block + count)


def run_all(trials: Iterable[Trial]) -> dict[Hashable, list[Outcome]]:
    """The outcomes by group. A crash or a hang ends the benchmark, since it must never happen."""
    trials = list(trials)
    groups: dict[Hashable, list[Outcome]] = defaultdict(list, {t.group: [] for t in trials})
    for done in spread(_run, [trials[n : n + BATCH] for n in range(0, len(trials), BATCH)]):
        if done.error:
            raise RuntimeError(f"{done.error}, among {done.item}")
        for outcome in done.value:
            groups[outcome.trial.group].append(outcome)
    return {group: sorted(found, key=lambda o: o.trial.seed) for group, found in groups.items()}


def tally(outcomes: Sequence[Outcome]) -> str:
    results = [outcome.result for outcome in outcomes]
    text = (
        f"{sum(bool(r.goal_met) for r in results)}/{len(results)}, "
        f"{sum(r.false_success for r in results)} false, "
        f"{mean(r.grasp_attempts for r in results):.2f} grasps, "
        f"{mean(r.sim_seconds for r in results):.1f} s"
    )
    reasons = Counter((r.reason or r.faults[0])[:40] for r in results if not r.goal_met)
    return text + "".join(f"; {count}× {reason}" for reason, count in reasons.most_common(2))


def _run(batch: list[Trial]) -> list[Outcome]:
    world, outcomes = _world(), []
    for trial in batch:
        setup = Setup(trial.tree, Scene.model_validate(trial.scene), trial.models, trial.parameters)
        outcomes.append(Outcome(trial, play(setup, trial.seed, world), world.referee.violations))
    return outcomes


@cache
def _world() -> World:
    return World()
