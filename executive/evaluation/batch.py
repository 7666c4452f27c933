"""Running trees on many seeds."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from controllers.errors import SearchtrackError
from executive.defaults import PATIENCE, TIME_LIMIT
from executive.evaluation import pool
from executive.evaluation.inputs import Sentinel, contents
from executive.evaluation.results import Episode, Evaluation
from executive.evaluation.trial import PRELOAD, Manifest, Trial, attempt, inspect
from executive.evaluation.variants import expand

MOST_PATIENCE = 1e6  # s
MOST_EPISODES = 10**7


def evaluate(
    tree: Path | str | Sequence[Path | str],
    scene: Any = None,
    episodes: int = 100,
    seed: int = 0,
    jobs: int | None = None,
    models: Path | str | None = None,
    parameters: Mapping[str, Any] | None = None,
    time_limit: float = TIME_LIMIT,
    main: str | None = None,
    nodes: Sequence[Path | str] = (),
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    scheduler: str | None = None,
    send: Sequence[Path | str] = (),
    out: Path | str | None = None,
    patience: float = PATIENCE,
    watch: Callable[[Evaluation], None] = lambda evaluation: None,
) -> Evaluation:
    """Run each variant on the same `episodes` seeds, from `seed` up.

    The variants are every tree given, with every combination of the parameter values in `vary`.
    Episodes that `out` already holds are not run again. `send` names files that a tree first
    opens in mid-run, which a cluster needs too. `watch` is called as the evaluation fills.
    """
    _check_numbers(episodes, seed, time_limit, patience)
    shared = {"scene": scene, "models": models, "parameters": parameters, "main": main}
    shared |= {"time_limit": float(time_limit), "nodes": tuple(nodes)}
    trees: Sequence[Any] = tree if isinstance(tree, list | tuple) else [tree]
    evaluation = Evaluation(expand(trees, vary or {}, shared), range(seed, seed + episodes))

    def report(mishap: str) -> None:
        evaluation.mishaps.append(mishap)
        pool.log.warning(mishap)

    out = Path(out).expanduser() if out else None
    with ExitStack() as stack:
        calls = len(evaluation.variants) if scheduler else evaluation.planned
        local = pool.Local(pool.count_jobs(jobs, scheduler, calls), patience, PRELOAD)
        backend: pool.Backend = stack.enter_context(closing(local))
        manifests = _inspect(local, evaluation, _sent(send, out))
        files = {file for manifest in manifests.values() for file in manifest.files}
        sentinel = Sentinel(() if scheduler else files)  # a cluster works from copies
        keep = _resume(stack, evaluation, out, manifests) if out else None
        if scheduler and evaluation.done < evaluation.planned:
            local.close()
            cluster = pool.connect(scheduler, files, patience, report)
            backend = stack.enter_context(closing(cluster))
        watch(evaluation)
        for outcome in pool.outcomes(backend, attempt, _remaining(evaluation), report):
            sentinel.check()
            if outcome.raised:
                raise SearchtrackError(f"a worker cannot set up {outcome.item}: {outcome.error}")
            label, seed = outcome.item.variant.label, outcome.item.seed
            episode = outcome.value or Episode(label, seed, "ERROR", reason=outcome.error)
            if keep:
                keep(episode)
            evaluation.add(episode)
            watch(evaluation)
    return evaluation


def _check_numbers(episodes: int, seed: int, time_limit: float, patience: float) -> None:
    if not 1 <= episodes <= MOST_EPISODES:
        raise SearchtrackError(f"--episodes must be from 1 to {MOST_EPISODES:,}, not {episodes}")
    if seed < 0:
        raise SearchtrackError(f"--seed must not be negative, and is {seed}")
    if not 0 < time_limit < math.inf:  # or a tree that never ends would never be stopped
        raise SearchtrackError(f"--time-limit must be a positive number, not {time_limit}")
    if not 0 < patience <= MOST_PATIENCE:
        raise SearchtrackError(f"--patience must be above 0 and at most {MOST_PATIENCE:,.0f}")


def _sent(send: Sequence[Path | str], out: Path | None) -> list[Path]:
    """These paths and the files in them, but for `out`, whose rows would make it another setup."""
    paths = [Path(path).expanduser() for path in send]
    for path in paths:
        if not path.exists():
            raise SearchtrackError(f"{path}: no such file or folder to send")
    paths += [file for folder in paths for file in contents(folder)]
    return [path for path in paths if not out or os.path.realpath(path) != os.path.realpath(out)]


def _inspect(local: pool.Local, evaluation: Evaluation, send: list[Path]) -> dict[str, Manifest]:
    """Bad input shows here, before any episode. A fresh process has no file in its caches."""
    seed = evaluation.seeds.start
    trials = [Trial(variant, seed, seed) for variant in evaluation.variants]
    local.fresh = True
    found = list(pool.outcomes(local, partial(inspect, extra=send), trials, lambda mishap: None))
    local.fresh = False
    for outcome in sorted(found, key=lambda outcome: trials.index(outcome.item)):
        if outcome.error:
            which = "" if outcome.raised and len(trials) == 1 else f"{outcome.item.variant}: "
            raise SearchtrackError(which + outcome.error.removeprefix(which))
    return {outcome.item.variant.label: outcome.value for outcome in found}


def _resume(
    stack: ExitStack, evaluation: Evaluation, out: Path, manifests: Mapping[str, Manifest]
) -> Callable[[Episode], None]:
    """Take in the file's episodes, and return what adds one to it."""
    from executive.evaluation.journal import Journal

    setups = {label: manifest.fingerprint for label, manifest in manifests.items()}
    journal = stack.enter_context(closing(Journal(out, setups)))
    for episode in journal.earlier:
        if episode.seed in evaluation.seeds:
            evaluation.add(episode)
    evaluation.resumed = evaluation.done
    return journal.write


def _remaining(evaluation: Evaluation) -> Iterator[Trial]:
    """Seed by seed, so that an evaluation that is cut short is still paired."""
    for seed in evaluation.seeds:
        for variant in evaluation.variants:
            if seed not in evaluation.episodes[variant.label]:
                yield Trial(variant, seed, evaluation.seeds.start)
