"""`searchtrack check`."""

from typing import Annotated

from typer import Argument, Exit

from executive.cli.options import Main, Models, NodeFiles, SceneFile, Settings, pairs

Trees = Annotated[
    list[str], Argument(metavar="TREE...", help="Files ending in .py or .xml, or bundled trees.")
]


def command(
    trees: Trees,
    scene: SceneFile = None,
    models: Models = None,
    settings: Settings = None,
    main: Main = None,
    nodes: NodeFiles = None,
) -> None:
    """List every problem of trees and their scenes. It needs no simulator."""
    from executive.authoring.check import check
    from executive.cli.main import BAD_INPUT

    sound = True
    for tree in trees:
        problems = check(tree, scene, models, main, dict(pairs(settings)), nodes or ())
        faults = sum(not problem.warning for problem in problems)
        verdict = f"{faults} problem{'s' * (faults > 1)}" if faults else "ok"
        print(*problems, f"{tree}: {verdict}", sep="\n")
        sound &= not faults
    if not sound:
        raise Exit(BAD_INPUT)
