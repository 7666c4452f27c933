"""`searchtrack learn schemas` and `searchtrack learn object`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from executive.cli import options

command = typer.Typer(help="Learn schemas, or objects.", no_args_is_help=True)

Out = Annotated[
    Path,
    Option(
        "--out", metavar="DIR", parser=options.path, help="The folder to give to --models later."
    ),
]
RobotFile = Annotated[str, Option("--robot", metavar="R", help="panda, xarm6, or a robot file.")]


@command.command()
def schemas(
    out: Out,
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Bundled contexts, or .py files of your own."),
    ] = None,
    robot: RobotFile = "panda",
    seed: options.Seed = 0,
    plot: options.Plot = None,
) -> None:
    """Learn schemas from intrinsic reward; by default, the whole curriculum."""
    from executive.cli.learning import teach_schemas

    teach_schemas(names or [], out, robot, seed, plot)


@command.command("object")
def objects(
    sources: Annotated[
        list[str],
        Argument(metavar="SOURCE...", help=".urdf, .obj, .stl or .dae files, or bundled names."),
    ],
    out: Out,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="By default, the file's stem.")
    ] = None,
    scale: Annotated[
        float, Option("--scale", metavar="FACTOR", help="0.001 for a mesh in millimetres.")
    ] = 1.0,
    robot: RobotFile = "panda",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    seed: options.Seed = 0,
    plot: options.Plot = None,
) -> None:
    """Learn what objects look like and how to grasp them, in each way that they can rest."""
    from executive.cli.learning import teach_objects
    from executive.training.assignments import assignments

    teach_objects(assignments(sources, name, scale, robot, seed), out, jobs, scheduler, plot)
