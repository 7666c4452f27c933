"""`searchtrack eval`."""

import json
from typing import Annotated

from typer import Option

from executive.cli import options


def command(
    tree: options.Tree,
    episodes: Annotated[int, Option("--episodes", metavar="N", min=1)] = 100,
    scene: options.SceneFile = None,
    models: options.Models = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = 300.0,
    as_json: options.Json = False,
) -> None:
    """Run a tree on many seeds, and say how often it meets its goal."""
    from executive.evaluation.batch import evaluate

    parameters = dict(options.pairs(settings))
    found = evaluate(tree, scene, episodes, seed, jobs, models, parameters, time_limit)
    print(json.dumps(found.summary, indent=None if as_json else 2))
