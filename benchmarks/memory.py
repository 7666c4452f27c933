"""Resident memory of an evaluation and of its workers, a tenth of the way in and at the end."""

import psutil

from executive import evaluate


def measure(episodes: int = 2000, tree: str = "grab") -> dict:
    this, totals, figures = psutil.Process(), [], {}

    def watch(evaluation) -> None:
        if evaluation.done in (episodes // 10, episodes):
            parent = this.memory_info().rss / 2**20
            workers = sum(child.memory_info().rss for child in this.children()) / 2**20
            figures[f"after {evaluation.done}"] = {"parent, MB": parent, "workers, MB": workers}
            totals.append(parent + workers)

    evaluate(tree, episodes=episodes, jobs=2, watch=watch)
    return figures | {"growth, %": 100 * (totals[1] / totals[0] - 1)}
