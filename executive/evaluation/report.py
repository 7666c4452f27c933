"""An evaluation in the terminal: its progress, and what it found."""

from typing import Any

from rich import progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from executive.evaluation.results import Evaluation

GROUPS_SHOWN, COMMANDS_SHOWN, SEEDS_SHOWN = 12, 3, 20
SIGNIFICANT = 0.05
CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], "\N{REPLACEMENT CHARACTER}")


class Bar:
    """A progress bar on standard error, if that is a terminal."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        self._bar = progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TextColumn("episodes"),
            progress.TimeElapsedColumn(),
            progress.TextColumn("so far,"),
            progress.TimeRemainingColumn(),
            progress.TextColumn("to go"),
            console=console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        self.evaluation: Evaluation | None = None

    def __call__(self, evaluation: Evaluation) -> None:
        if not self.evaluation:
            self.evaluation = evaluation
            self._task = self._bar.add_task("", total=evaluation.planned, completed=evaluation.done)
            self._bar.start()
        self._bar.update(self._task, completed=evaluation.done)

    def close(self) -> None:
        if not self._bar.disable:
            self._bar.stop()


def show(summary: dict[str, Any]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)

    def say(text: str, style: str = "") -> None:
        console.print(Text(text.translate(CONTROLS), style), soft_wrap=True)

    console.print(_table(summary))
    if not all(variant["refereed"] for variant in summary["variants"] if _ran(variant)):
        say("Where the scene has no [goal], success is the tree's own word.", "dim")
    if summary["resumed"]:
        say(f"{summary['resumed']} of these episodes come from the --out file.", "dim")
    for comparison in summary["comparisons"]:
        if comparison["pairs"]:
            console.print()
            say(f"{comparison['variant']} against {comparison['baseline']}", "bold")
            for line in _compared(comparison):
                say(f"  {line}")
    failures = sorted(summary["failures"], key=lambda group: -group["count"])
    for group in failures[:GROUPS_SHOWN]:
        console.print()
        whose = f"{group['variant']}: " if summary["comparisons"] else ""
        say(f"{whose}{group['count']} × {cause(group)}", "red")
        commands = [command for command in group["commands"][:COMMANDS_SHOWN] if command]
        for command in commands:
            say(f"  {command}")
        if rest := group["seeds"][len(commands) :]:
            more = f" and {len(rest) - SEEDS_SHOWN} more" if len(rest) > SEEDS_SHOWN else ""
            say(f"  and with --seed {', '.join(map(str, rest[:SEEDS_SHOWN]))}{more}", "dim")
    if hidden := failures[GROUPS_SHOWN:]:
        console.print()
        say(f"{sum(group['count'] for group in hidden)} rarer failures are in --json and --out.")


def cause(group: dict[str, Any]) -> str:
    where = {"SUCCESS": "false success", "FAILURE": f'"{group["node"]}"', "ERROR": "error"}
    return f"{where[group['status']]}: {group['reason']}"


def _ran(variant: dict[str, Any]) -> bool:
    return bool(variant["episodes"] > variant["errors"])


def _table(summary: dict[str, Any]) -> Table:
    headings = ["goal\nmet", "rate\n(95% interval)", "false\nsuccesses"]
    headings += ["robot\ntime", "CPU\ntime", "looks", "grasps"]
    columns = [Column(heading, justify="right", no_wrap=True) for heading in headings]
    table = Table(Column("", overflow="fold"), *columns, box=None, pad_edge=False)
    for variant in summary["variants"]:
        low, high = variant["interval"]
        cells = [
            f"{variant['goal_met']}/{variant['episodes']}",
            f"{percent(variant['success_rate'] or 0)}% ({percent(low)}–{percent(high)})",
            str(variant["false_successes"]),
        ]
        if _ran(variant):
            cells += [f"{variant[f'mean_{kind}_seconds']:.2f} s" for kind in ("sim", "cpu")]
            cells += [f"{variant[f'mean_{kind}']:.2f}" for kind in ("looks", "grasp_attempts")]
        table.add_row(Text(variant["variant"].translate(CONTROLS), "bold"), *cells)
    return table


def percent(rate: float) -> str:
    """Never rounded to all or to nothing."""
    texts = (f"{100 * rate:.{digits}f}" for digits in range(8))
    return next((text for text in texts if 0 < float(text) < 100), f"{100 * rate:.0f}")


def _compared(found: dict[str, Any]) -> list[str]:
    low, high = (100 * end for end in found["rate_interval"])
    verdict = "better" if found["wins"] > found["losses"] else "worse"
    verdict = verdict if found["p_value"] < SIGNIFICANT else "no clear difference"
    lines = [
        f"success: {verdict}, {100 * found['rate_difference']:+.1f} points "
        f"({low:+.1f} to {high:+.1f})",
        f"of {found['pairs']} paired seeds it wins {found['wins']} and loses {found['losses']} "
        f"(p = {found['p_value']:.2g})",
    ]
    if found["sim_seconds_interval"]:
        low, high = found["sim_seconds_interval"]
        lines.append(
            f"robot time where both succeed: {found['sim_seconds_difference']:+.2f} s "
            f"({low:+.2f} to {high:+.2f})"
        )
    return lines
