"""How sure a count of successes makes us. Every interval is at 95%."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

Interval = tuple[float, float]

UPPER_TAIL = 0.975
Z = NormalDist().inv_cdf(UPPER_TAIL)


def wilson(successes: int, trials: int) -> Interval:
    """Wilson's score interval, which stays honest at 0% and 100%."""
    if not trials:
        return 0.0, 1.0
    centre = successes + Z**2 / 2
    spread = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4)
    low, high = ((centre + side * spread) / (trials + Z**2) for side in (-1, 1))
    return low if successes else 0.0, high if successes < trials else 1.0


def mcnemar(wins: int, losses: int) -> float:
    """The exact chance of a split this uneven, were each variant as likely to win a seed."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def paired_difference(pairs: Sequence[tuple[bool, bool]]) -> Interval:
    """For the first rate less the second: Newcombe's interval, from the two Wilson intervals."""
    n, cells = len(pairs), Counter(pairs)
    both, neither = cells[True, True], cells[False, False]
    first, second = both + cells[True, False], both + cells[False, True]
    agreement: float = both * neither - cells[True, False] * cells[False, True]
    if agreement > 0:
        agreement = max(agreement - n / 2, 0)
    correlation = agreement and agreement / math.sqrt(first * (n - first) * second * (n - second))
    (low, high), (other_low, other_high) = wilson(first, n), wilson(second, n)

    def combined(a: float, b: float) -> float:
        return math.sqrt(a * a - 2 * correlation * a * b + b * b)

    difference = (first - second) / n
    return (
        difference - combined(first / n - low, other_high - second / n),
        difference + combined(high - first / n, second / n - other_low),
    )


def mean_interval(values: Sequence[float]) -> Interval | None:
    """Student's interval for a mean."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return None
    spread = float(stdtrit(len(values) - 1, UPPER_TAIL)) * stdev(values) / math.sqrt(len(values))
    return fmean(values) - spread, fmean(values) + spread
