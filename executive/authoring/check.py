"""Every problem that a tree file and its scene have, found without the simulator."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from py_trees.behaviour import Behaviour

from controllers.errors import SearchtrackError
from controllers.files import read_file
from executive.authoring.dataflow import key_problems
from executive.authoring.survey import survey
from executive.blame import PLACES, Problem, in_order, problems_in
from executive.loader import find_tree, vocabulary
from executive.scope import Scope
from models.library import BUNDLED, Library, current_library


def check(
    tree: Path | str,
    scene: Path | str | None = None,
    models: Path | str | None = None,
    main: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    nodes: Sequence[Path | str] = (),
) -> list[Problem]:
    """What `run` would refuse or trip over, given the same arguments, in the file's order."""
    problems: list[Problem] = []
    try:
        path = find_tree(tree)
        beside = path.with_suffix(".toml")
        if scene or beside.exists():
            problems += _scene_problems(Path(scene or beside))
        with Scope().entered(), vocabulary(models, nodes):
            found = survey(path, main, parameters or {}, drawing=False)
            problems[:0] = found.problems
            problems += _model_problems(current_library())
            if found.main:
                problems += key_problems(found.main)
            for root in filter(None, (found.main, *found.trees.values())):
                problems += _name_problems(root)
    except SearchtrackError as error:
        problems[:0] = problems_in(error)
    return in_order(problems)


def _name_problems(root: Behaviour) -> Iterator[Problem]:
    for node in root.iterate():
        if ":" in node.name and node in PLACES:
            cause = f'py-trees-render misreads the colon in "{node.name}"; leave it out'
            yield Problem(PLACES[node], cause, warning=True)


def _model_problems(library: Library) -> list[Problem]:
    """A planner reads every object's model, whichever it is asked for."""
    problems: list[Problem] = []
    for name, path in library.files("objects").items():
        if not path.is_relative_to(BUNDLED):
            with _noted(problems):
                library.object(name)
    return problems


def _scene_problems(path: Path) -> list[Problem]:
    from sim.robot_file import RobotFile
    from sim.scene import Scene
    from sim.sources import ASSETS, blaming, find, locate

    problems: list[Problem] = []
    with _noted(problems):
        scene = Scene.read(path)
        with _noted(problems):
            with scene.at("robot"):
                file = locate(scene.robot, scene.folder, "robot")
                robot = read_file(file, RobotFile)
                if not file.is_relative_to(ASSETS):
                    from sim.bodies import robot_body  # slow to import, and ours are sound

                    with blaming(file):
                        robot_body(find(robot.urdf, file.parent, "URDF"))
            scene.check_reach(robot.arm.reach)
        for name, thing in scene.objects.items():
            with _noted(problems), scene.at(f"objects.{name}.source"):
                file = locate(thing.source, scene.folder, "object")
                if not file.is_relative_to(ASSETS):
                    from sim.bodies import object_body

                    object_body(file, thing.scale)
    return problems


@contextmanager
def _noted(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except SearchtrackError as error:
        problems += problems_in(error)
