"""Running a tree on many seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from executive.evaluation.pool import spread
from executive.evaluation.results import Episode


@dataclass(frozen=True)
class Evaluation:
    results: list[Episode]
    summary: dict[str, Any]


def evaluate(
    tree: Path | str,
    scene: Any = None,
    episodes: int = 100,
    seed: int = 0,
    jobs: int | None = None,
    models: Path | str | None = None,
    parameters: Mapping[str, Any] | None = None,
    time_limit: float = 300.0,
    main: str | None = None,
    nodes: Sequence[Path | str] = (),
) -> Evaluation:
    setup = (tree, scene, models, parameters, time_limit, main, nodes)
    outcomes = spread(partial(_play, setup), range(seed, seed + episodes), jobs)
    results = [o.value or Episode(str(tree), o.item, "ERROR", reason=o.error) for o in outcomes]
    results.sort(key=lambda r: r.seed)
    summary: dict[str, Any] = {
        "episodes": episodes,
        "goal_met": sum(r.succeeded for r in results),
        "false_successes": sum(r.false_success for r in results),
    }
    for name in ("sim_seconds", "cpu_seconds", "looks", "grasp_attempts"):
        summary[f"mean_{name}"] = fmean(getattr(r, name) for r in results)
    summary["failures"] = [
        f"{r.seed}: {r.node}: {r.reason} {r.faults}" for r in results if not r.succeeded
    ]
    return Evaluation(results, summary)


@cache
def _world() -> Any:
    from sim.world import World

    return World()


def _play(setup: tuple[Any, ...], seed: int) -> Episode:
    from executive.episode import Setup, play

    result = play(Setup(*setup), seed, _world())
    kept = {f.name: getattr(result, f.name) for f in fields(Episode)[1:]}
    return Episode(str(setup[0]), **kept | {"faults": tuple(result.faults)})
