"""`searchtrack new`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from executive.cli.options import path

Name = Annotated[Path, Argument(metavar="NAME", parser=path, help="Writes NAME.py and NAME.toml.")]
Xml = Annotated[bool, Option("--xml", help="Write NAME.xml instead of NAME.py.")]


def command(name: Name, xml: Xml = False) -> None:
    """Write a pick-and-place tree and a scene to start from. Nothing is overwritten."""
    from executive.authoring.starter import write_starter

    tree, scene = write_starter(name, xml)
    word = shlex.quote(f"./{tree}" if str(tree).startswith("-") else str(tree))
    print(f"Wrote {tree} and {scene}. Next:")
    print(*(f"  searchtrack {verb} {word}" for verb in ("check", "render", "run")), sep="\n")
