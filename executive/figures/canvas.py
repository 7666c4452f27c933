"""What every picture shares: its style, its colours, and how it is written."""

import io
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from executive.viewer.events import one_line
from models.storage import write_atomically

GOAL, INK, FAINT, GOOD = "#d62728", "#2b4a6f", "#aab3bd", "#2a8a4a"
PAINTS = {
    "shape": "#1f6fd0",
    "red": "#e8837d",  # paler than a goal
    "orange": "#f08c1e",
    "yellow": "#ecc917",
    "green": "#2ea84a",
    "blue": "#5aa0e6",
    "purple": "#9159c4",
    "black": "#202020",
    "white": "#e6e6e6",
    "grey": "#a5a8ad",
}
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "figure.titleweight": "bold",
    "legend.frameon": False,
}


@contextmanager
def picture(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure of so many inches, which is written whole or not at all."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        figure.savefig(data := io.BytesIO(), format=path.suffix[1:].casefold(), dpi=120)
    write_atomically(path, data.getvalue())


def plain(text: str, width: int, lines: int = 1) -> str:
    """A user's words, cut to fit."""
    rows = textwrap.wrap(one_line(text), width)
    return "\n".join(rows[:lines]) + "…" * (len(rows) > lines)
