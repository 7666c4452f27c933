"""The live tree in a terminal."""

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from executive.viewer.events import Event, Node, Outline
from executive.viewer.summary import STYLES, one_line


class Terminal:
    def __init__(self, console: Console) -> None:
        self._nodes: list[Node] = []
        self._states: dict[int, tuple[str, str]] = {}
        self._live = Live(console=console, get_renderable=self._draw, refresh_per_second=8)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Outline):
            self._nodes = event.nodes
            self._live.start()
        else:
            self._states |= {index: (state, words) for index, state, words in event.nodes}

    def close(self) -> None:
        self._live.stop()

    def _draw(self) -> Group:
        lines, depths = [], {-1: 0}
        for index, node in enumerate(self._nodes):
            state, words = self._states.get(index, ("X", ""))
            if node.parent in depths:
                line = [
                    "  " * depths[node.parent],
                    (state, STYLES[state]),
                    " ",
                    one_line(node.name),
                ]
                lines.append(Text.assemble(*line, (f"  {one_line(words)}", "dim"), no_wrap=True))
                if not node.schema:
                    depths[index] = depths[node.parent] + 1
        return Group(*lines)
