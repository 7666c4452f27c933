"""Refusing an output file before the work that would fill it."""

import os
from pathlib import Path

from controllers.errors import SearchtrackError

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def check_plot(path: Path, other_output: Path | None = None) -> None:
    if path.suffix.casefold() not in PLOT_SUFFIXES:
        raise SearchtrackError(f"{path}: a plot's name must end in {', '.join(PLOT_SUFFIXES)}")
    if other_output and os.path.realpath(path) == os.path.realpath(other_output):
        raise SearchtrackError(f"{path}: given both to --plot and as another output")
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise SearchtrackError(f"{path}: cannot write a file there")
