"""A picture of an evaluation: success rates, robot times and the causes of failure."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from executive.evaluation.report import cause
from executive.evaluation.results import Evaluation
from executive.figures.canvas import picture, plain

CAUSES_SHOWN = 8
ROW = 0.42  # inches


def plot_evaluation(evaluation: Evaluation, path: Path) -> None:
    summary = evaluation.summary
    failures = sorted(summary["failures"], key=lambda group: -group["count"])[:CAUSES_SHOWN]
    colours = {label: f"C{row % 10}" for row, label in enumerate(evaluation.episodes)}
    heights = [1.1 + ROW * rows for rows in (len(colours), len(failures)) if rows]
    with picture(path, 10, sum(heights)) as figure:
        panels = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights)[:, 0]
        rates, times = panels[0].subplots(1, 2, sharey=True)
        _rates(rates, summary["variants"], colours)
        _times(times, evaluation, colours)
        if failures:
            _failures(panels[1].subplots(), failures, colours)
        for axes in figure.axes:
            axes.grid(axis="x", color="0.9")


def _rates(axes: Axes, variants: list[dict[str, Any]], colours: dict[str, str]) -> None:
    for row, variant in enumerate(variants):
        rate, colour = 100 * variant["success_rate"], colours[variant["variant"]]
        axes.plot(100 * np.array(variant["interval"]), [row, row], color=colour, linewidth=2)
        axes.plot(rate, row, "o", color=colour)
        axes.text(104, row, f"{variant['goal_met']}/{variant['episodes']}", va="center")
    axes.set_yticks(range(len(variants)), [plain(label, 30, 2) for label in colours])
    axes.set(xlim=(-2, 102), ylim=(len(variants) - 0.5, -0.5), xlabel="%")
    axes.set_title("Success, with its 95% interval")


def _times(axes: Axes, evaluation: Evaluation, colours: dict[str, str]) -> None:
    rng, longest = np.random.default_rng(0), 0.1
    for row, (label, by_seed) in enumerate(evaluation.episodes.items()):
        if seconds := [e.sim_seconds for _, e in sorted(by_seed.items()) if e.succeeded]:
            rows = row + rng.uniform(-0.2, 0.2, len(seconds))
            axes.plot(seconds, rows, ".", color=colours[label], alpha=0.5, rasterized=True)
            axes.vlines(np.median(seconds), row - 0.3, row + 0.3, color="black", zorder=3)
            longest = max(longest, *seconds)
    axes.set(xlim=(0, 1.05 * longest), xlabel="s")
    axes.set_title("Robot time of each success, and the median")


def _failures(axes: Axes, groups: list[dict[str, Any]], colours: dict[str, str]) -> None:
    rows = range(len(groups))
    counts = [group["count"] for group in groups]
    axes.barh(rows, counts, height=0.6, color=[colours[group["variant"]] for group in groups])
    names = [f"{g['variant']}: {cause(g)}" if len(colours) > 1 else cause(g) for g in groups]
    axes.set_yticks(rows, [plain(name, 70, 2) for name in names], fontsize="small")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(ylim=(len(groups) - 0.5, -0.5), xlabel="episodes")
    axes.set_title("Commonest failures")
