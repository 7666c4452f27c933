"""The options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from controllers.errors import SearchtrackError


def path(text: str) -> Path:
    """A shell leaves the `~` of `--out=~/models` as it is."""
    found = Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises on an unknown user)
    return found.absolute() if str(found).startswith("~") else found


def _models_folder(text: str) -> Path:
    """One level too deep, the bundled models would silently stand in for the user's."""
    folder = path(text)
    if folder.name in ("objects", "schemas") and any(folder.glob("*.json")):
        raise BadParameter(f'give the folder that holds "{folder.name}", which is {folder.parent}')
    return folder


def _positive(seconds: float) -> float:
    if not seconds > 0:
        raise BadParameter(f"should be above 0, not {seconds:g}")
    return seconds


Tree = Annotated[
    str, Argument(metavar="TREE", help="A .py or .xml file, or a bundled tree's name.")
]
SceneFile = Annotated[
    Path | None,
    Option("--scene", metavar="FILE", parser=path, help="By default, the .toml beside the tree."),
]
Models = Annotated[
    Path | None,
    Option(
        "--models", metavar="DIR", parser=_models_folder, help="Searched before the bundled models."
    ),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A Python tree's parameter, or a blackboard entry."),
]
Main = Annotated[str | None, Option("--main", metavar="ID", help="Which tree of an XML file.")]
NodeFiles = Annotated[
    list[Path] | None,
    Option("--nodes", metavar="FILE", parser=path, help="A .py file of your own nodes."),
]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, help="Decides all that is random.")]
TimeLimit = Annotated[
    float,
    Option(
        "--time-limit",
        metavar="SECONDS",
        callback=_positive,
        help="Robot time after which a tree fails.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Plot = Annotated[
    Path | None, Option("--plot", metavar="FILE", parser=path, help="Draw a .png, .svg or .pdf.")
]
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
