"""The closing account of a run: what happened, what was decided, and both verdicts."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from executive.episode import Result
from executive.runtime import Decision, Entry
from executive.viewer.events import one_line

MOST_LINES = 24  # of the account; the middle of a longer one is left out
STYLES = {"X": "dim", "-": "bold red", "0": "bold yellow", "1": "bold green"}


def summarise(result: Result, console: Console) -> None:
    story: list[Entry | Decision] = [*result.account, *result.decisions]
    lines = [_line(item) for item in sorted(story, key=lambda item: item.time)]
    if len(lines) > MOST_LINES:
        gap = Text(f"{'…':>8}  {len(lines) - MOST_LINES + 1} more, which --json gives", "dim")
        head = MOST_LINES // 3
        lines = [*lines[:head], gap, *lines[-(MOST_LINES - head - 1) :]]
    if lines:
        lines.append(Text())
    for line in [*lines, *_closing(result)]:
        console.print(line, soft_wrap=True)


def verdicts(result: Result) -> list[str]:
    """What the tree said, and what the referee said."""
    said = f"{result.status} after {result.sim_seconds:.1f} s"
    if result.false_success:
        said = f"FALSE SUCCESS: the tree said {said}, but the goal was not met"
    elif result.reason:
        said += f' at "{result.node}": {result.reason}'
    judged = {
        None: "the scene has no goal to judge",
        True: "the goal is met",
        False: f"the goal is not met: {'; '.join(result.faults)}",
    }
    return [said, f"Referee: {judged[result.goal_met]}"]


def _closing(result: Result) -> Iterator[Text]:
    said, judged = verdicts(result)
    good = result.status == "SUCCESS" and not result.false_success
    yield Text(one_line(said, None), STYLES["1" if good else "-"])
    yield Text(one_line(judged, None), {None: "dim", True: "green", False: "red"}[result.goal_met])
    if result.recognised:
        yield Text(one_line(f"Recognised: {result.recognised}"))
    yield Text(
        f"Seed {result.seed}, looks {result.looks}, grasp attempts {result.grasp_attempts}, "
        f"CPU {result.cpu_seconds:.1f} s",
        "dim",
    )


def _line(item: Entry | Decision) -> Text:
    if isinstance(item, Entry):
        mark, words = (str(item.state), STYLES.get(item.state, "")), item.message
    else:
        mark = ("→", "bold cyan")
        words = (
            f"{item.choice}: {item.why} "
            f"(entropy {item.entropy:.1f} nats, predicted success {item.predicted_success:.0%})"
        )
    words = one_line(f" {item.node}: {words}" if words else f" {item.node}")
    return Text.assemble((f"{item.time:6.1f} s  ", "dim"), mark, words)
