"""What a worker process does for an evaluation. The simulator is imported only there."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from controllers.errors import SearchtrackError
from executive.evaluation import inputs
from executive.evaluation.results import Episode
from executive.evaluation.variants import Variant
from executive.evaluation.worker import watchdog

if TYPE_CHECKING:
    from sim.world import World

PRELOAD = ("executive.episode", "sim.world")
SLOW_START = 10  # times the patience for a scene's first loading, when meshes are decomposed
LONGEST_REASON = 2000  # characters

_rehearsed: set[str] = set()


@dataclass(frozen=True)
class Trial:
    variant: Variant
    seed: int
    first_seed: int

    def __str__(self) -> str:
        return f"{self.variant}, seed {self.seed}"


@dataclass(frozen=True)
class Manifest:
    files: list[Path]
    fingerprint: str  # the same only for setups that give the same episodes


def inspect(trial: Trial, extra: list[Path]) -> Manifest:
    """Raise if a variant is bad input, and else say what it is made of."""
    from executive.loader import find_tree

    setup = dict(trial.variant.setup)
    with inputs.noting_reads() as read:
        _rehearse(trial)
    named = [find_tree(setup.pop("tree")), *setup.pop("nodes"), *extra]
    if models := setup.pop("models"):  # nodes may look any of them up as they run
        named += [models, *Path(models).glob("*/[!.]*.json")]
    if isinstance(setup["scene"], Path | str):
        named.append(setup.pop("scene"))
    files = inputs.with_dependencies([*read, *map(Path, named)])
    setup["parameters"] = sorted(setup["parameters"].items())
    described = (named[0].name, sorted(setup.items()), inputs.digest(files), inputs.code_digest())
    # The letter keeps a spreadsheet from taking it for a number.
    return Manifest(files, "s" + hashlib.sha256(ascii(described).encode()).hexdigest()[:15])


def attempt(trial: Trial) -> Episode:
    """An error in the episode is its result. One that is raised means that none can run here."""
    from executive.blame import blame
    from executive.episode import Setup, play

    if trial.variant.label not in _rehearsed:
        _rehearse(trial)
    try:
        result = play(Setup(**trial.variant.setup), trial.seed, _world(), watchdog.heartbeat)
    except Exception as error:
        message = str(error if isinstance(error, SearchtrackError) else blame(error))
        return Episode(trial.variant.label, trial.seed, "ERROR", reason=_one_line(message))
    kept = {f.name: getattr(result, f.name) for f in fields(Episode) if f.name != "variant"}
    kept["faults"] = "; ".join(result.faults)
    for name in ("reason", "node", "faults", "recognised"):
        kept[name] = _one_line(kept[name])
    return Episode(trial.variant.label, **kept)


def _rehearse(trial: Trial) -> None:
    """All of an episode but its ticks."""
    from executive.episode import Setup
    from executive.loop import Executive
    from executive.scope import Scope

    setup = Setup(**trial.variant.setup)
    with Scope().entered():
        root = setup.root()
        watchdog.allow(SLOW_START * watchdog.patience)
        world = _world().reset(setup.read_scene(), trial.first_seed)
        watchdog.heartbeat()
        Executive(root, world.robot, trial.first_seed).shutdown()
    _rehearsed.add(trial.variant.label)


def _one_line(text: object) -> str | None:
    return " ".join(str(text or "").split())[:LONGEST_REASON] or None


@cache
def _world() -> World:
    from sim.world import World

    return World()
