"""`searchtrack reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from executive.cli import options


def command(
    out: Annotated[
        Path,
        Option("--out", metavar="DIR", parser=options.path, help="The folder for the pictures."),
    ],
    models: options.Models = None,
    seed: options.Seed = 0,
) -> None:
    """Draw the paper's Figures 1, 2, 4, 5 and 6 from new runs."""
    from executive.cli.outputs import check_plot
    from executive.figures.paper import reproduce
    from models.storage import make_folder

    make_folder(out)
    check_plot(out / "figure1.png")
    for path in reproduce(out, seed, models):
        print(path, flush=True)
