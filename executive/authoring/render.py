"""Drawing an outline as text, DOT, SVG or PNG. Names are only ever labels, and always escaped."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from controllers.errors import SearchtrackError
from executive.authoring.outline import Box

SUFFIXES = (".svg", ".png", ".dot", ".txt")
LONGEST_LABEL = 60  # characters on a line of a picture
WIDEST = 10  # leaves; a tree with more grows to the right instead of down
MOST_DRAWN = 10_000  # nodes that Graphviz lays out in a few seconds
LARGEST_PNG = 160  # inches a side, so that it stays within what viewers open

_LOOKS = {  # py_trees' colours, paler
    "tree": 'shape=tab fillcolor="#ffffff"',
    "sequence": 'style=filled fillcolor="#ffd9a8"',
    "fallback": 'shape=octagon style=filled margin="0.04,0.02" fillcolor="#c3f0f4"',
    "parallel": 'style=filled fillcolor="#fff0a0"',
    "decorator": 'fillcolor="#f8f8ff"',
    "subtree": 'shape=folder style=filled fillcolor="#e0d9f5"',
    "leaf": 'fillcolor="#e6e6e6"',
    "folded": 'shape=box3d margin="0.15,0.1" style=filled fillcolor="#d3ecd0"',
    "placeholder": 'style="rounded,dashed,filled" fillcolor="#ffffff" color="#b03030"',
}


def write(boxes: list[Box], path: Path) -> None:
    suffix = path.suffix.casefold()
    if suffix not in SUFFIXES:
        raise SearchtrackError(f"{path}: a picture must end in one of {', '.join(SUFFIXES)}")
    if suffix in (".txt", ".dot"):
        data = (as_text(boxes) if suffix == ".txt" else as_dot(boxes)).encode()
    else:
        data = _laid_out(boxes, suffix[1:])
    try:
        path.write_bytes(data)
    except OSError as error:
        raise SearchtrackError(f"{path}: {error.strerror}") from None


def as_text(boxes: list[Box]) -> str:
    return "\n".join("".join(f"{line}\n" for line in _lines(box, "", "")) for box in boxes)


def _lines(box: Box, first: str, rest: str) -> Iterator[str]:
    kind = "BehaviorTree" if box.role == "tree" else box.kind
    words = [
        box.name,
        f"[{kind}]" if kind else "",
        f"({', '.join(box.details)})" if box.details else "",
        "?" if box.role == "placeholder" else "",
    ]
    yield first + _printable(" ".join(filter(None, words)))
    for child in box.children:
        fork, stem = ("└── ", "    ") if child is box.children[-1] else ("├── ", "│   ")
        yield from _lines(child, rest + fork, rest + stem)


def as_dot(boxes: list[Box]) -> str:
    every = [box for root in boxes for box in root.walk()]
    number = {id(box): n for n, box in enumerate(every)}
    wide = sum(not box.children for box in every) > WIDEST
    direction, tail, head, gap = ("LR", "e", "w", 1.0) if wide else ("TB", "s", "n", 0.5)
    lines = [
        "digraph tree {",
        f"graph [ordering=out rankdir={direction} nodesep=0.15 ranksep={gap} splines=line pad=0.1 "
        "outputorder=edgesfirst]",
        'node [shape=box style="rounded,filled" fontname=Helvetica fontsize=11 height=0.3 '
        'margin="0.12,0.05" color="#555555"]',
        f'edge [arrowhead=none color="#777777" tailport={tail} headport={head}]',
    ]
    for n, box in enumerate(every):
        lines.append(f"n{n} [label=<{_label(box)}> {_LOOKS[box.role]}]")
        lines += [f"n{n} -> n{number[id(child)]}" for child in box.children]
    return "\n  ".join(lines) + "\n}\n"


def _label(box: Box) -> str:
    small = [f"<i>{_safe(box.kind)}</i>"] if box.kind else []
    small += map(_safe, box.details)
    rows = [f"<b>{_safe(box.name)}</b>", *(f'<font point-size="9">{row}</font>' for row in small)]
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    return f'<table border="0" cellspacing="0" cellpadding="0">{cells}</table>'


def _safe(text: str) -> str:
    text = _printable(text).strip() or "\N{NO-BREAK SPACE}"
    if len(text) > LONGEST_LABEL:
        text = f"{text[: LONGEST_LABEL - 1]}…"
    return escape(text).replace("\\", "\\\\")  # Graphviz expands \N even in HTML


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def _laid_out(boxes: list[Box], format: str) -> bytes:
    from pygraphviz import AGraph

    if (count := sum(1 for box in boxes for _ in box.walk())) > MOST_DRAWN:
        raise SearchtrackError(
            f"{count:,} nodes are past a picture's limit of {MOST_DRAWN:,}; write .txt or .dot, or "
            "draw one tree with --main"
        )
    graph = AGraph(string=as_dot(boxes))
    if format == "png":
        graph.graph_attr.update(size=LARGEST_PNG)
    return bytes(graph.draw(format=format, prog="dot"))
