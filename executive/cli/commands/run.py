"""`searchtrack run`: one episode, watched."""

import json
import os
import sys
from contextlib import ExitStack, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from controllers.errors import SearchtrackError
from executive.cli import options

FAILED, INTERRUPTED = 1, 130
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def command(
    tree: options.Tree,
    scene: options.SceneFile = None,
    models: options.Models = None,
    settings: options.Settings = None,
    main: options.Main = None,
    seed: options.Seed = 0,
    nodes: options.NodeFiles = None,
    time_limit: options.TimeLimit = 300.0,
    as_json: options.Json = False,
    plot: options.Plot = None,
    gui: Annotated[bool, Option("--gui", help="Open PyBullet's window.")] = False,
) -> None:
    """Run a tree on the simulated robot."""
    from rich.console import Console

    from executive.episode import Setup, play
    from executive.viewer.summary import summarise
    from executive.viewer.tap import Tap
    from executive.viewer.terminal import Terminal
    from sim.world import World

    if plot:
        _check_plot(plot)
    setup = Setup(tree, scene, models, dict(options.pairs(settings)), time_limit, main, nodes or ())
    console = Console()
    with ExitStack() as stack:
        world, tap = stack.enter_context(World(gui)), None
        if as_json:
            stack.enter_context(redirect_stdout(sys.stderr))
        elif console.is_terminal:
            terminal = Terminal(console)
            stack.callback(terminal.close)
            tap = Tap(terminal)
        result = play(setup, seed, world, tap)
    if as_json:
        print(json.dumps(asdict(result) | {"false_success": result.false_success}))
    else:
        summarise(result, console)
    if plot:
        from executive.figures.posterior import plot_run

        plot_run(result, plot)
    raise Exit(0 if result.status == "SUCCESS" else FAILED)


def _check_plot(path: Path) -> None:
    if path.suffix.casefold() not in PLOT_SUFFIXES:
        raise SearchtrackError(f"{path}: a plot's name must end in {', '.join(PLOT_SUFFIXES)}")
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise SearchtrackError(f"{path}: cannot write a file there")
