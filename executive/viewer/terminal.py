"""The live tree in a terminal."""

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from executive.viewer.events import Changes, Ending, Event, Mark, Node, Outline
from executive.viewer.summary import STYLES
from executive.viewer.timeline import depths


class Terminal:
    """A listener. Schemas and planners show only the branch in use, so a tree stays short."""

    def __init__(self, console: Console) -> None:
        self._console, self._time, self._ended = console, 0.0, False
        self._nodes: list[Node] = []
        self._states: list[tuple[Mark, str]] = []
        self._live = Live(console=console, get_renderable=self._draw, refresh_per_second=8)

    def __call__(self, event: Event) -> None:
        self._time = event.time
        if isinstance(event, Outline):
            self._states = [("X", "")] * len(event.nodes)
            self._nodes = event.nodes
            self._live.start()
        elif isinstance(event, Changes):
            for index, state, message in event.nodes:
                self._states[index] = state, message
        elif isinstance(event, Ending):
            self._ended = True
            self._live.stop()

    def _draw(self) -> Group:
        nodes, states = self._nodes, self._states.copy()  # Rich draws from a thread of its own
        if not nodes:
            return Group()
        room = self._console.height - 2
        idle = {index for index, (state, _) in enumerate(states) if state != "0"}
        schemas = {index for index, node in enumerate(nodes) if node.schema}
        choosers = schemas | {index for index, node in enumerate(nodes) if node.planner}
        dormant = {
            i for i, node in enumerate(nodes) if node.parent in choosers and states[i][0] == "X"
        }
        shown = depths(nodes, (idle & schemas) | dormant)
        if len(shown.keys() - dormant) > room:
            shown = depths(nodes, idle - {0})
        rows = [index for index in shown if index not in dormant]
        # Of a tree that is still too tall, show the part where the work is.
        busy = [row for row, index in enumerate(rows) if states[index][0] in "0-"] or [0]
        first = max(0, min(busy[-1] - room // 2, len(rows) - room))
        lines = [_row(nodes[i], *states[i], shown[i]) for i in rows[first : first + room]]
        return Group(*lines, Text("" if self._ended else f"{self._time:.1f} s", "dim"))


def _row(node: Node, state: Mark, message: str, depth: int) -> Text:
    name = (node.name, "dim" if state == "X" else "")
    said = (f"  {message}" if state != "X" else "", "dim")
    parts = ("  " * depth, (state, STYLES[state]), " ", name, said)
    return Text.assemble(*parts, no_wrap=True, overflow="ellipsis")
