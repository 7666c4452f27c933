"""What `--record` costs an episode, and how replay's costs grow with a recording's length."""

import gc
import json
import tempfile
import time
from pathlib import Path
from typing import Any

from py_trees.timers import Timer

from executive.episode import Setup, play
from executive.loader import BUNDLED_TREES
from executive.viewer import panels
from executive.viewer.recorder import Recorder
from executive.viewer.recording import read
from executive.viewer.watch import Watch
from sim.world import World

TREES = ("grab", "radio", "follow")
LENGTHS = (30, 300)  # s of robot time


def measure(episodes: int = 20) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, World() as world:
        path = Path(folder, "run.mcap")
        figures = {tree: _overhead(Setup(tree), world, path, episodes) for tree in TREES}
        return figures | {f"{length} s": _replay(length, world, path) for length in LENGTHS}


def _overhead(setup: Setup, world: World, path: Path, episodes: int) -> dict[str, Any]:
    """Each seed is played both ways, in alternating order, after a first that warms the caches."""
    ways = {
        "plain": lambda seed: play(setup, seed, world),
        "recorded": lambda seed: Watch(world, [Recorder(path, print)], True).play(setup, seed),
    }
    ways["recorded"](episodes)
    cpu, identical, size, seconds = dict.fromkeys(ways, 0.0), 0, 0, 0.0
    for seed in range(episodes):
        results = []
        for way in sorted(ways, reverse=bool(seed % 2)):
            started = time.process_time()
            results.append(ways[way](seed))
            cpu[way] += time.process_time() - started
        identical += results[0] == results[1]
        size, seconds = size + path.stat().st_size, seconds + results[0].sim_seconds
    return {
        "episodes": episodes,
        "identical_results": identical,
        "plain_cpu_seconds": round(cpu["plain"] / episodes, 3),
        "added_cpu_percent": round(100 * (cpu["recorded"] / cpu["plain"] - 1), 1),
        "kilobytes_per_robot_second": round(size / seconds / 1000),
    }


def _replay(length: int, world: World, path: Path) -> dict[str, Any]:
    setup = Setup(Timer("wait", length), BUNDLED_TREES / "follow.toml", time_limit=2 * length)
    Watch(world, [Recorder(path, print)], True).play(setup, 0)
    gc.collect()
    started = time.process_time()
    timeline = read(path)
    opened = time.process_time()
    for poses in timeline.ticks:
        for draw in (panels.camera, panels.planner, panels.account, panels.blackboard):
            draw(timeline, poses.time)
    return {
        "megabytes": round(path.stat().st_size / 1e6, 1),
        "open_cpu_seconds": round(opened - started, 3),
        "seek_microseconds": round(1e6 * (time.process_time() - opened) / len(timeline.ticks), 1),
    }


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
