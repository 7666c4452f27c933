"""`searchtrack replay`: a recording, in the page that shows a live run."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from executive.cli.options import path
from executive.viewer.needs import view_extra

Port = Annotated[
    int | None,
    Option("--port", metavar="N", min=0, max=65535, help="By default, the first free from 8080."),
]


def command(
    file: Annotated[Path, Argument(metavar="FILE", parser=path, help="From `run --record`.")],
    port: Port = None,
) -> None:
    """Look through a recorded run in a browser."""
    with view_extra("replay"):
        from executive.viewer.recording import read

        timeline = read(file)
        from executive.viewer.page import Page
    from executive.viewer.events import Ending

    if not timeline.latest(Ending):
        say(f"{file} was cut short; it holds the first {timeline.ticks[-1].time:.1f} s.")
    with closing(Page(timeline, announce, port, paused=True)) as page:
        page.begin()
        page.linger(for_ever=True)


def announce(address: str) -> None:
    say(f"Open {address} in a browser; Ctrl-C ends.")


def say(words: str) -> None:
    print(words, file=sys.stderr, flush=True)
