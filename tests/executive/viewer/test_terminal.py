import io
from dataclasses import replace

from rich.console import Console

from executive.runtime import Decision, Entry
from executive.viewer.events import Changes, Ending, Node, Outline
from executive.viewer.summary import MOST_LINES, summarise
from executive.viewer.terminal import Terminal


def shown(nodes, states, height=25):
    console = Console(file=io.StringIO(), width=80, height=height)
    terminal = Terminal(console)
    terminal(Outline(0, nodes))
    terminal(Changes(1, [(index, state, "") for index, state in states.items()]))
    terminal(Ending(1, "FAILURE", None, []))
    return [line.rstrip() for line in console.file.getvalue().splitlines() if line.strip()]


def summary(result):
    console = Console(file=io.StringIO())
    summarise(result, console)
    return console.file.getvalue()


def test_a_schema_is_open_only_along_its_running_branch():
    parents = {"[red]root": -1, "done": 0, "a": 1, "busy": 0, "off": 3, "b": 4, "on": 3, "c": 6}
    nodes = [Node(name, "", parent, name in ("done", "busy")) for name, parent in parents.items()]
    assert shown(nodes, {0: "0", 1: "1", 2: "1", 3: "0", 6: "0", 7: "-"}) == [
        *("0 [red]root", "  1 done", "  0 busy", "    0 on", "      - c")
    ]


def test_a_tall_tree_shows_the_part_at_work():
    nodes = [Node("root", "", -1, False), *(Node(f"n{n}", "", 0, False) for n in range(1, 500))]
    lines = shown(nodes, {0: "0", 300: "0"} | dict.fromkeys(range(1, 300), "1"), height=12)
    assert len(lines) <= 12 and "  0 n300" in lines


def test_a_false_success_is_called_one(grab):
    said = summary(replace(grab.result, goal_met=False, faults=["radio is 0 cm above the table"]))
    assert "FALSE SUCCESS" in said and "not met: radio is 0 cm above the table" in said
    assert "FALSE" not in summary(grab.result)


def test_the_account_is_short_in_order_and_plain_text(grab):
    account = [Entry(n, f"[bold]n{n}\x1b[2J", "1", "") for n in range(100)]
    decision = Decision(98.5, "plan", "look green", "it tells most", {}, -3.0, 0.4, {}, [], [])
    lines = summary(replace(grab.result, account=account, decisions=[decision])).splitlines()
    assert lines[0].endswith("1 [bold]n0 [2J")
    assert "look green: it tells most" in lines[MOST_LINES - 2] and "n99" in lines[MOST_LINES - 1]
    assert any(f"{101 - (MOST_LINES - 1)} more" in line for line in lines)
