"""A run's planning, round by round: the goal posterior over the thing, and what looks promised."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from controllers.geometry import Array
from executive.episode import Result
from executive.figures.canvas import FAINT, GOAL, GOOD, INK, picture, plain
from executive.runtime import Decision, Entry

MOST_ROUNDS, COLUMNS = 8, 4
MOST_LOOKS, MOST_NODES = 6, 24
NEAREST = 0.07  # m: the least half-width of a view
STATES = {"1": ("converged", GOOD, "o"), "-": ("no reference", GOAL, "X")}


def plot_run(result: Result, path: Path) -> None:
    """Of many rounds, some are drawn in full, and all on the curves below them."""
    ending = f"{result.status} after {result.sim_seconds:.1f} s"
    if not result.decisions:
        _plot_account(result.account, ending, path)
        return
    count = len(result.decisions)
    shown = np.linspace(0, count - 1, min(count, MOST_ROUNDS)).round().astype(int).tolist()
    columns, rows = min(len(shown), COLUMNS), math.ceil(len(shown) / COLUMNS)
    looks = min(MOST_LOOKS, max(len(_worthwhile(result.decisions[n])) for n in shown))
    heights = [3.7, 0.6 + 0.17 * looks] if looks else [3.7]  # inches, of each row's panels
    parts = [rows * sum(heights), 1.8] if count > 1 else [rows * sum(heights)]
    with picture(path, max(3.3 * columns, 5.5), sum(parts) + 0.5) as figure:
        some = f"; {len(shown)} of {count} rounds" if len(shown) < count else ""
        figure.suptitle(f"The goal posterior (red) over the thing (grey)\n{ending}{some}")
        panels = figure.subfigures(len(parts), 1, squeeze=False, height_ratios=parts)[:, 0]
        grid = panels[0].add_gridspec(len(heights) * rows, columns, height_ratios=heights * rows)
        for place, number in enumerate(shown):
            decision, (row, column) = result.decisions[number], divmod(place, COLUMNS)
            _round(panels[0].add_subplot(grid[len(heights) * row, column]), number + 1, decision)
            if looks:
                _promises(panels[0].add_subplot(grid[2 * row + 1, column]), decision, looks)
        if count > 1:
            _curves(panels[1], result.decisions)


def draw_goals(axes: Axes, thing: Array, goals: Array, colours: Array | str = FAINT) -> None:
    """A thing's points from above, and goals (x, y, θ) as dots with a stroke along their axis."""
    known = thing if len(thing) else goals[:, :2] if len(goals) else np.zeros((1, 2))
    middle = (known.min(axis=0) + known.max(axis=0)) / 2
    half = max(NEAREST, 1.15 * abs(known - middle).max())
    if len(goals):
        half = max(half, 1.2 * np.quantile(abs(goals[:, :2] - middle).max(axis=1), 0.8))
    area = max(0.5, (0.75 / half) ** 2)  # so that the points join up
    axes.scatter(thing[:, 0], thing[:, 1], s=area, c=colours, marker="s", linewidths=0)
    stroke = 0.06 * half * np.column_stack([np.cos(goals[:, 2]), np.sin(goals[:, 2])])
    ends = np.stack([goals[:, :2] - stroke, goals[:, :2] + stroke], axis=1)
    strength = min(0.5, 25 / max(1, len(goals)))
    axes.add_collection(LineCollection(list(ends), colors=GOAL, linewidths=0.7, alpha=strength))
    axes.scatter(goals[:, 0], goals[:, 1], s=5, c=GOAL, linewidths=0, zorder=3)
    x, y = middle
    axes.set(xlim=(x - half, x + half), ylim=(y - half, y + half), aspect="equal")
    axes.set(xlabel="x (m)", ylabel="y (m)")
    axes.locator_params(nbins=4)


def _round(axes: Axes, number: int, decision: Decision) -> None:
    goals = np.reshape(decision.goal_samples, (-1, 4))[:, [0, 1, 3]]
    draw_goals(axes, np.reshape(decision.outline, (-1, 2)), goals)
    heading = f"{number}. {plain(decision.node, 22)}, at {decision.time:.1f} s"
    axes.set_title(f"{heading}\n→ {plain(f'{decision.choice}: {decision.why}', 34, 2)}", size=9)
    beliefs = [f"{plain(name, 20)} {p:.0%}" for name, p in decision.identity.items() if p >= 0.1]
    odds = f"entropy {decision.entropy:.1f} nats, success {decision.predicted_success:.0%}"
    axes.set_xlabel(f"x (m)\n{odds}" if decision.goal_samples else "x (m)")
    backing = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 1}
    axes.text(0.03, 0.98, "\n".join(beliefs), va="top", transform=axes.transAxes, bbox=backing)


def _worthwhile(decision: Decision) -> dict[str, float]:
    return {k: n for k, n in decision.information.items() if n >= 0.005 or k == decision.choice}


def _promises(axes: Axes, decision: Decision, room: int) -> None:
    """The looks that tell most, and the one that was chosen."""
    nats = _worthwhile(decision)
    if not nats:
        axes.set_axis_off()
        return
    kinds = sorted(nats, key=lambda kind: (kind != decision.choice, -nats[kind]))[:room]
    kinds.sort(key=lambda kind: -nats[kind])
    colours = [INK if kind == decision.choice else FAINT for kind in kinds]
    bars = axes.barh(kinds, [nats[kind] for kind in kinds], color=colours, height=0.7)
    axes.bar_label(bars, fmt="%.2f", padding=2, size=8)
    axes.set(ylim=(room - 0.5, -0.5), xlim=(0, 1.25 * max(1.0, *nats.values())), xticks=[])
    axes.set_xlabel("information about the goal (nats)", loc="left")
    axes.spines["bottom"].set_visible(False)


def _curves(panel: SubFigure, decisions: Sequence[Decision]) -> None:
    entropy, success = panel.subplots(1, 2)
    rounds, marker = range(1, len(decisions) + 1), "o" if len(decisions) < 40 else ""
    entropies = [d.entropy if d.goal_samples else np.nan for d in decisions]
    entropy.plot(rounds, entropies, marker=marker, color=INK)
    success.plot(rounds, [d.predicted_success for d in decisions], marker=marker, color=GOOD)
    entropy.set(title="Entropy of the goal (nats)", ymargin=0.15)
    success.set(title="Predicted success", ylim=(-0.08, 1.08))
    success.yaxis.set_major_formatter(PercentFormatter(1))
    for axes in (entropy, success):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel("round")
        axes.grid(axis="y", color="0.9")


def _plot_account(account: Sequence[Entry], ending: str, path: Path) -> None:
    nodes = list(dict.fromkeys(entry.node for entry in account))[-MOST_NODES:]
    with picture(path, 8, 1.8 + 0.25 * len(nodes)) as figure:
        figure.suptitle(f"No planner ran, so there is no goal posterior\n{ending}")
        axes = figure.subplots()
        if not nodes:
            axes.set_axis_off()
            return
        for state, (label, colour, marker) in STATES.items():
            events = [e for e in account if e.state == state and e.node in nodes]
            times, rows = [e.time for e in events], [nodes.index(e.node) for e in events]
            axes.plot(times, rows, marker, color=colour, label=label, clip_on=False)
        axes.set_yticks(range(len(nodes)), [plain(node, 32) for node in nodes])
        axes.set(ylim=(len(nodes) - 0.5, -0.5), xlim=(0, None), xlabel="robot time (s)")
        axes.grid(axis="y", color="0.9")
        figure.legend(loc="outside lower center", ncols=2)
