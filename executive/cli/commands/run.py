"""`searchtrack run`: one episode, watched."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from controllers.errors import SearchtrackError
from executive.cli import options
from executive.cli.commands.replay import Port, announce, say
from executive.cli.outputs import check_plot
from executive.defaults import TIME_LIMIT
from executive.viewer.needs import view_extra

FAILED, INTERRUPTED = 1, 130


def command(
    tree: options.Tree,
    scene: options.SceneFile = None,
    models: options.Models = None,
    settings: options.Settings = None,
    main: options.Main = None,
    seed: options.Seed = 0,
    nodes: options.NodeFiles = None,
    time_limit: options.TimeLimit = TIME_LIMIT,
    as_json: options.Json = False,
    plot: options.Plot = None,
    gui: Annotated[bool, Option("--gui", help="Open PyBullet's window.")] = False,
    view: Annotated[bool, Option("--view", help="Watch and control it in a browser.")] = False,
    paused: Annotated[
        bool, Option("--paused", help="--view, paused before the first tick.")
    ] = False,
    port: Port = None,
    record: Annotated[
        Path | None,
        Option(
            "--record",
            metavar="FILE",
            parser=options.path,
            help="Write an MCAP file, for `replay`.",
        ),
    ] = None,
) -> None:
    """Run a tree on the simulated robot."""
    from rich.console import Console

    from executive.episode import Setup, play
    from executive.viewer.events import Listener
    from executive.viewer.summary import summarise
    from executive.viewer.terminal import Terminal
    from executive.viewer.timeline import Timeline
    from sim.world import World

    setup = Setup(tree, scene, models, dict(options.pairs(settings)), time_limit, main, nodes or ())
    console, out, page = Console(), sys.stdout, None
    interactive = out.isatty() and not as_json
    listeners: list[Listener] = [Terminal(console)] if interactive else []
    if plot:
        check_plot(plot, record)
    if port is not None and not (view or paused):
        raise SearchtrackError("--port is for --view, which is not given")
    with ExitStack() as stack:
        if as_json:
            stack.enter_context(redirect_stdout(sys.stderr))
        if record:
            with view_extra("--record"):
                from executive.viewer.recorder import Recorder
            listeners.append(Recorder(record, say))
        if view or paused:
            with view_extra("--view"):
                from executive.viewer.page import Page
            page = Page(Timeline(), announce, port, paused)
            stack.callback(page.close)
        with _interruptible(), _aside() if as_json else nullcontext(), World(gui) as world:
            if listeners or page:
                from executive.viewer.watch import Watch

                result = Watch(world, listeners, bool(record or page), page).play(setup, seed)
            else:
                result = play(setup, seed, world)
        if as_json:
            report = asdict(result) | {"false_success": result.false_success}
            print(json.dumps(report), file=out, flush=True)
        else:
            summarise(result, console)
        if plot:
            from executive.figures.posterior import plot_run

            plot_run(result, plot)
        if page:
            if interactive:
                say(f"The run can still be looked through at {page.server.address}; Ctrl-C ends.")
            with suppress(KeyboardInterrupt):
                page.linger(for_ever=interactive)
    raise Exit(0 if result.status == "SUCCESS" else FAILED)


@contextmanager
def _aside() -> Iterator[None]:
    """What C code or a child process prints goes to standard error, clear of the JSON."""
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


@contextmanager
def _interruptible() -> Iterator[None]:
    """At Ctrl-C, say where the run was: a user's node may have been stuck."""
    from executive.blame import blame

    try:
        yield
    except KeyboardInterrupt as stop:
        cause = SearchtrackError("interrupted; the robot has stopped")
        say(str(blame(cause.with_traceback(stop.__traceback__))))
        raise Exit(INTERRUPTED) from None
