"""What an evaluation finds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal

from executive.evaluation import rates
from executive.evaluation.variants import Variant

MEANS = ("sim_seconds", "cpu_seconds", "looks", "grasp_attempts")
MEASUREMENT = re.compile(r'("[^"]*")|(?<![\w:.])-?\d+(?:\.\d+)?')  # a number, outside quotes


@dataclass(frozen=True, slots=True)
class Episode:
    """A run's result without its account, which thousands of episodes have no room for."""

    variant: str
    seed: int
    status: Literal["SUCCESS", "FAILURE", "ERROR"]  # ERROR: it raised, crashed or hung
    goal_met: bool | None = None  # what the referee said, if it was asked
    reason: str | None = None
    node: str | None = None
    faults: str | None = None  # how the goal was missed
    recognised: str | None = None
    sim_seconds: float = 0.0
    cpu_seconds: float = field(default=0.0, compare=False)
    looks: int = 0
    grasp_attempts: int = 0

    @property
    def succeeded(self) -> bool:
        """The referee's verdict or, with no goal, the tree's."""
        return self.status == "SUCCESS" if self.goal_met is None else self.goal_met

    @property
    def false_success(self) -> bool:
        return self.status == "SUCCESS" and self.goal_met is False


class Evaluation:
    """The episodes of each variant, by seed. It may be read while it is still being filled."""

    def __init__(self, variants: Sequence[Variant], seeds: range) -> None:
        self.variants, self.seeds = variants, seeds
        self.episodes: dict[str, dict[int, Episode]] = {variant.label: {} for variant in variants}
        self.resumed = 0  # episodes that an earlier evaluation had run
        self.mishaps: list[str] = []  # attempts that were lost with a worker, and made again

    def add(self, episode: Episode) -> None:
        self.episodes[episode.variant][episode.seed] = episode

    @property
    def planned(self) -> int:
        return len(self.variants) * len(self.seeds)

    @property
    def done(self) -> int:
        return sum(map(len, self.episodes.values()))

    @property
    def results(self) -> list[Episode]:
        """By variant, then by seed."""
        return [by_seed[seed] for by_seed in self.episodes.values() for seed in sorted(by_seed)]

    @property
    def summary(self) -> dict[str, Any]:
        """What `--json` prints. The first figures are over all variants together."""
        first, *others = self.episodes
        return _tally(self.results) | {
            "complete": self.done == self.planned,
            "resumed": self.resumed,
            "first_seed": self.seeds.start,
            "variants": [
                {"variant": label, **_tally(list(by_seed.values()))}
                for label, by_seed in self.episodes.items()
            ],
            "comparisons": [self._compare(label, first) for label in others],
            "failures": [group for v in self.variants for group in self._failures(v)],
            "mishaps": self.mishaps,
        }

    def _compare(self, label: str, baseline: str) -> dict[str, Any]:
        ours, theirs = self.episodes[label], self.episodes[baseline]
        pairs = [(ours[seed], theirs[seed]) for seed in sorted(ours.keys() & theirs.keys())]
        verdicts = [(a.succeeded, b.succeeded) for a, b in pairs]
        wins, losses = verdicts.count((True, False)), verdicts.count((False, True))
        slower = [a.sim_seconds - b.sim_seconds for a, b in pairs if a.succeeded and b.succeeded]
        return {
            "variant": label,
            "baseline": baseline,
            "pairs": len(pairs),
            "wins": wins,
            "losses": losses,
            "p_value": rates.mcnemar(wins, losses),
            "rate_difference": (wins - losses) / len(pairs) if pairs else None,
            "rate_interval": rates.paired_difference(verdicts) if pairs else None,
            "sim_seconds_difference": _mean(slower),
            "sim_seconds_interval": rates.mean_interval(slower),
        }

    def _failures(self, variant: Variant) -> list[dict[str, Any]]:
        """Commonest first. Reasons that differ only in their measurements are one."""
        groups: dict[tuple[str, str | None, str], list[tuple[int, str]]] = defaultdict(list)
        for seed, episode in sorted(self.episodes[variant.label].items()):
            if not episode.succeeded:
                reason = episode.reason or episode.faults or ""
                pattern = MEASUREMENT.sub(lambda match: match[1] or "…", reason)
                groups[episode.status, episode.node, pattern].append((seed, reason))
        return [
            {
                "variant": variant.label,
                "status": status,
                "node": node,
                "reason": found[0][1] if len({reason for _, reason in found}) == 1 else pattern,
                "count": len(found),
                "seeds": [seed for seed, _ in found],
                "commands": [variant.command(seed) for seed, _ in found],
            }
            for (status, node, pattern), found in sorted(groups.items(), key=lambda g: -len(g[1]))
        ]


def _tally(episodes: Sequence[Episode]) -> dict[str, Any]:
    """An episode that ended in an error counts as a failure, but has no time to be averaged."""
    ran = [episode for episode in episodes if episode.status != "ERROR"]
    successes = sum(episode.succeeded for episode in episodes)
    return {
        "episodes": len(episodes),
        "goal_met": successes,
        "success_rate": successes / len(episodes) if episodes else None,
        "interval": rates.wilson(successes, len(episodes)),
        "refereed": any(episode.goal_met is not None for episode in episodes),
        "false_successes": sum(episode.false_success for episode in episodes),
        "errors": len(episodes) - len(ran),
        **{f"mean_{name}": _mean([getattr(episode, name) for episode in ran]) for name in MEANS},
    }


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 4) if values else None
