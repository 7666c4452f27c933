"""What lessons came to: how quickly, which policy, and where to search."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from controllers.geometry import Array
from controllers.spaces import SPACES, Space
from executive.figures.canvas import FAINT, GOAL, INK, picture, plain
from executive.figures.states import LEGEND, draw_policy
from executive.training.schemas import Lesson, Trial
from models.distribution import SearchDistribution

WINDOW = 7  # trials that the learning curve's median is over
GRID = 80


def plot_lessons(lessons: Sequence[Lesson], path: Path) -> None:
    with picture(path, 14, 3.5 * len(lessons) + 0.3) as figure:
        rows = figure.subfigures(len(lessons), 1, squeeze=False)[:, 0]
        for row, lesson in zip(rows, lessons, strict=True):
            _lesson(row, lesson)
        figure.supxlabel(LEGEND, size=9, color="0.35")


def _lesson(row: SubFigure, lesson: Lesson) -> None:
    schema = lesson.schema()
    views = [
        (name, first)
        for name in schema.distributions
        for first in range(0, len(SPACES[schema.elements[name].of].axes), 2)
    ]
    ratios = [1.1, 1.9, *[1.1 / len(views) ** 0.5 for _ in views]]
    curve, diagram, *others = row.subplots(1, len(ratios), width_ratios=ratios)
    row.suptitle(plain(f"{schema.name}   {schema.description}", 130), x=0.005, ha="left")
    _curve(curve, lesson.trials)
    followed = (e for e in lesson.experiences if schema.policy.get(e.state) == e.action)
    draw_policy(diagram, schema, Counter((e.state, e.outcome) for e in followed))
    diagram.set_title(plain(f"Policy, over [{' '.join(schema.elements)}]", 60), loc="center")
    for axes, (name, first) in zip(others, views, strict=True):
        space, outcomes = SPACES[schema.elements[name].of], np.array(lesson.outcomes[name])
        distribution = schema.distributions[name]
        _distribution(axes, space, distribution, outcomes, slice(first, first + 2))
        if not first:
            share = f"{len(outcomes)} outcomes, {distribution.uniform:.0%} left uniform"
            axes.set_title(f"Pr(u | p = 1) of {plain(name, 14)}\n{share}")


def _curve(axes: Axes, trials: Sequence[Trial]) -> None:
    numbers, seconds = np.arange(1, len(trials) + 1), np.array([t.seconds for t in trials])
    converged = np.array([trial.converged for trial in trials])
    axes.plot(numbers[converged], seconds[converged], "o", ms=4, color=FAINT, label="converged")
    axes.plot(numbers[~converged], seconds[~converged], "x", ms=5, color=GOAL, label="did not")
    medians = [np.median(seconds[max(0, n - WINDOW) : n]) for n in numbers]
    axes.plot(numbers, medians, color=INK, label=f"median of the last {WINDOW}")
    axes.set(title="Robot time of each trial (s)", xlabel="trial", ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=(1, 2, 5, 10)))
    axes.legend(fontsize=8, frameon=True, edgecolor="0.9")


def _distribution(
    axes: Axes, space: Space, distribution: SearchDistribution, outcomes: Array, shown: slice
) -> None:
    """The modes' density along one or two of a space's axes."""
    names, points, margin = space.axes[shown], outcomes[:, shown], np.array(space.grain[shown])
    ticks = np.linspace(points.min(axis=0) - 2 * margin, points.max(axis=0) + 2 * margin, GRID).T
    grid, density = np.array(list(product(*ticks))), np.zeros(GRID ** len(names))
    for mode in distribution.modes:
        deviation = np.array(mode.deviation[shown])
        squares = (((grid - mode.mean[shown]) / deviation) ** 2).sum(axis=1)
        density += mode.weight * np.exp(-squares / 2) / deviation.prod()
    if len(names) == 1:
        axes.fill_between(ticks[0], density, color="C0", alpha=0.45, linewidth=0)
        axes.plot(points[:, 0], 0 * points[:, 0], "|", ms=14, color="black")
        axes.set(ylabel="density", yticks=[])
    else:
        levels = np.linspace(0.03, 1.3, 12) * density.max()
        axes.contourf(*ticks, density.reshape(GRID, GRID).T, levels, cmap="Blues")
        axes.plot(*points.T, ".", ms=4, color="black")
        axes.set_ylabel(names[1])
        if all(name.endswith("(m)") for name in names):
            axes.set_aspect("equal", "datalim")
    axes.set_xlabel(names[0])
    axes.locator_params(axis="x", nbins=5)
