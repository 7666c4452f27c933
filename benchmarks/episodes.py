"""CPU per simulated second of `searchtrack eval`, start-up included, beside the stock loop.

The stock loop is PyBullet's Panda alone, with 240 Hz physics and a 128 x 96 frame at 15 Hz. Our
simulated seconds end when the tree does: settling before and holding after cost CPU and add none.
"""

import json
import time
from pathlib import Path

import pybullet_data

from benchmarks import SEARCHTRACK, timed
from executive.episode import Setup, play
from sim.bullet import Bullet
from sim.world import World

STOCK_SECONDS = 10


def measure(episodes: int = 60, trees: tuple[str, ...] = ("grab", "radio")) -> dict:
    figures = {}
    for tree in trees:
        before = _stock_loop()
        timing = timed(SEARCHTRACK, "eval", tree, "--episodes", episodes, "--jobs", 1, "--json")
        stock = (before + _stock_loop()) / 2
        summary = json.loads(timing.output)
        cost = timing.cpu / (episodes * summary["mean_sim_seconds"])
        in_episodes = episodes * summary["mean_cpu_seconds"] / timing.cpu
        figures[f"eval {tree} --episodes {episodes}"] = {
            "goal met": summary["goal_met"],
            "robot seconds an episode": summary["mean_sim_seconds"],
            "CPU per simulated second": cost,
            "the stock loop's": stock,
            "ours over the stock loop's": cost / stock,
            "share of CPU in start-up": 1 - in_episodes,
            "share of CPU in PyBullet's step and render": in_episodes * _in_bullet(tree, episodes),
        }
    return figures


def _stock_loop() -> float:
    bullet = Bullet()
    bullet.setGravity(0, 0, -9.81)
    panda = Path(pybullet_data.getDataPath(), "franka_panda/panda.urdf")
    bullet.loadURDF(str(panda), useFixedBase=True)
    view = bullet.computeViewMatrix((1.0, 0, 0.9), (0.5, 0, 0), (0, 0, 1))
    projection = bullet.computeProjectionMatrixFOV(60, 4 / 3, 0.1, 4)
    started = time.process_time()
    for step in range(240 * STOCK_SECONDS):
        bullet.stepSimulation()
        if step % 16 == 0:
            bullet.getCameraImage(128, 96, view, projection, renderer=bullet.ER_TINY_RENDERER)
    spent = time.process_time() - started
    bullet.close()
    return spent / STOCK_SECONDS


def _in_bullet(tree: str, episodes: int) -> float:
    """The share of the same episodes' CPU that is spent inside those two calls."""
    inside = 0.0

    def clocked(function):
        def call(*arguments, **keywords):
            nonlocal inside
            started = time.process_time()
            result = function(*arguments, **keywords)
            inside += time.process_time() - started
            return result

        return call

    with World() as world:
        for name in ("stepSimulation", "getCameraImage"):
            setattr(world.bullet, name, clocked(getattr(world.bullet, name)))
        total = sum(play(Setup(tree), seed, world).cpu_seconds for seed in range(episodes))
    return inside / total
