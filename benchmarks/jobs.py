"""Episodes per second of wall time with one job and with two, start-up included."""

import sys
from concurrent.futures import ThreadPoolExecutor

from benchmarks import SEARCHTRACK, timed


def measure(episodes: int = 200, tree: str = "grab") -> dict:
    command = (SEARCHTRACK, "eval", tree, "--episodes", episodes, "--json", "--jobs")
    one, two = (episodes / timed(*command, jobs).wall for jobs in (1, 2))
    return {
        "one job": one,
        "two jobs": two,
        "two over one": two / one,
        "two over one for a bare Python loop": _machine_scaling(),
    }


def _machine_scaling() -> float:
    """What a second process can gain here at best: two cores may be halves of one."""
    loop = (sys.executable, "-c", "sum(i * i for i in range(50_000_000))")
    alone = timed(*loop).wall
    with ThreadPoolExecutor(2) as threads:
        return sum(alone / run.wall for run in threads.map(lambda _: timed(*loop), range(2)))
