"""`searchtrack nodes`."""

from typing import Annotated

from typer import Argument, Option

from controllers.errors import SearchtrackError, choose
from executive.cli.options import Models, NodeFiles

Names = Annotated[list[str] | None, Argument(metavar="[NAME]...", help="Describe these in full.")]
Groot = Annotated[bool, Option("--groot", help="Print a palette for Groot2 to import.")]
Markdown = Annotated[bool, Option("--markdown", help="Print the reference as a Markdown page.")]


def command(
    names: Names = None,
    groot: Groot = False,
    markdown: Markdown = False,
    models: Models = None,
    nodes: NodeFiles = None,
) -> None:
    """List the nodes that a tree can use, with their ports."""
    from executive.authoring import reference
    from executive.authoring.registry import node_types
    from executive.loader import vocabulary

    if bool(names) + groot + markdown > 1:
        raise SearchtrackError("give only one of names, --groot and --markdown")
    with vocabulary(models, nodes or ()):
        if groot or markdown:
            text = reference.palette() if groot else reference.markdown()
        else:
            text = reference.listing([choose(name, node_types(), "node") for name in names or []])
    print(text, end="")
