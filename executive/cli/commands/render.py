"""`searchtrack render`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from executive.cli.options import Main, Models, NodeFiles, Settings, Tree, pairs, path

MOST_NOTES = 5

Out = Annotated[
    Path | None,
    Option(
        "--out",
        "-o",
        metavar="FILE",
        parser=path,
        help="A .svg, .png, .dot or .txt; by default, print it.",
    ),
]
Unfold = Annotated[
    int | None,
    Option(metavar="N", min=0, help="Open this many layers of nodes such as Pick."),
]


def command(
    tree: Tree,
    out: Out = None,
    unfold: Unfold = None,
    models: Models = None,
    settings: Settings = None,
    main: Main = None,
    nodes: NodeFiles = None,
) -> None:
    """Draw a tree, even one that could not be run."""
    from executive.authoring.outline import outline
    from executive.authoring.render import as_text, write

    boxes, problems = outline(tree, models, main, dict(pairs(settings)), nodes or (), unfold)
    if out:
        write(boxes, out)
    else:
        print(as_text(boxes), end="")
    # What the picture itself cannot show comes first.
    problems.sort(key=lambda problem: "included file" not in problem.message)
    for problem in problems[:MOST_NOTES]:
        print(f"note: {problem}", file=sys.stderr)
    if rest := len(problems[MOST_NOTES:]):
        print(f"note: and {rest} more, which `searchtrack check` lists", file=sys.stderr)
