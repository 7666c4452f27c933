"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from controllers.errors import SearchtrackError

Tree = Annotated[
    str, Argument(metavar="TREE", help="A .py or .xml file, or a bundled tree's name.")
]
SceneFile = Annotated[
    Path | None, Option("--scene", metavar="FILE", help="By default, the .toml beside the tree.")
]
Models = Annotated[
    Path | None, Option("--models", metavar="DIR", help="Searched before the bundled models.")
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A Python tree's parameter, or a blackboard entry."),
]
Main = Annotated[str | None, Option("--main", metavar="ID", help="Which tree of an XML file.")]
NodeFiles = Annotated[
    list[Path] | None, Option("--nodes", metavar="FILE", help="A .py file of your own nodes.")
]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, help="Decides all that is random.")]
TimeLimit = Annotated[
    float, Option("--time-limit", metavar="SECONDS", help="Robot time after which a tree fails.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Plot = Annotated[Path | None, Option("--plot", metavar="FILE", help="Draw a .png, .svg or .pdf.")]
Jobs = Annotated[
    int | None, Option("--jobs", metavar="N", min=1, help="Processes; by default, one per core.")
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Use a Dask cluster's workers.")
]


def pairs(settings: list[str] | None) -> list[tuple[str, str]]:
    """The keys and values of `--set`."""
    found = []
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        if not (equals and key.strip()):
            raise SearchtrackError(f'--set needs KEY=VALUE, not "{setting}"')
        found.append((key.strip(), value.strip()))
    return found
