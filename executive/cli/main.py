"""The `searchtrack` command, and its exit statuses."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from controllers.errors import SearchtrackError
from executive.cli import commands

BAD_INPUT = 2


def application() -> typer.Typer:
    """Each module of `commands` gives its name to its `command`: a function, or a group."""
    app = typer.Typer(
        help="Run, inspect and author behaviour trees on a simulated robot.",
        no_args_is_help=True,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command(module.name)(command)
    app.callback()(_overall)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("searchtrack", version("searchtrack"))
        raise typer.Exit


def _overall(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The options that come before a command."""


def main() -> None:
    # Start-up makes many objects and no garbage, and exit need not look through them.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        application()(prog_name="searchtrack")
    except SearchtrackError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:  # a full disk, a forbidden folder or an overlong name, met anywhere
        place = f"{error.filename}: " if error.filename else ""
        print(f"error: {place}{error.strerror or error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
