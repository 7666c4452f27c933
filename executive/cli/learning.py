"""What the `learn` commands show and write."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from controllers.errors import SearchtrackError, choose
from controllers.files import expanded
from executive import neighbours
from executive.cli.outputs import check_plot
from executive.evaluation.pool import spread
from executive.loader import users_code
from executive.nodes.schema import Schema
from executive.training.assignments import Assignment, learn_object, located
from executive.training.context import Context
from executive.training.curriculum import CURRICULUM
from executive.training.schemas import Lesson
from models.library import Library
from models.objects import ObjectModel
from models.schema import SchemaModel
from models.storage import make_folder
from sim.world import World


def teach_schemas(
    names: Sequence[str], out: Path, robot: str, seed: int, plot: Path | None
) -> None:
    """Each schema is written as soon as it is learned, and later contexts may build on it."""
    contexts = [found for name in names for found in _contexts(name)]
    contexts = contexts or [(context, None) for context in CURRICULUM]
    for name, count in Counter(context.name.casefold() for context, _ in contexts).items():
        if count > 1:
            raise SearchtrackError(f'two contexts are called "{name}"; one would replace the other')
    words = [*(Path(name).name for name in names), "--robot", Path(robot).name, "--seed", str(seed)]
    how = f"searchtrack learn schemas {shlex.join(words)}"
    robot = str(located(robot, "robot"))
    _prepare(out / "schemas", plot)
    library, lessons = Library(out), []
    with World() as world, _progress() as progress:
        for context, file in contexts:
            with users_code(file) if file else nullcontext():
                folder = file.parent if file else Path()
                lesson = Lesson(context, world, library, seed, robot, folder)
                for _ in progress.track(range(context.trials), description=context.name):
                    lesson.trial()
                while not lesson.finished:
                    lesson.trial()
                model = library.unsaved[context.name] = lesson.schema(how)
                with library.in_use():
                    Schema(model)  # one that cannot be compiled must not replace one that can
            model.write(out / "schemas" / f"{context.name}.json")
            lessons.append(lesson)
    for lesson in lessons:
        print(_describe_schema(lesson, library.schema(lesson.context.name)))
    print(f"Written to {out / 'schemas'}; use them with --models {shlex.quote(str(out))}")
    if plot:
        from executive.figures.schemas import plot_lessons

        plot_lessons(lessons, plot)


def teach_objects(
    work: list[Assignment], out: Path, jobs: int | None, scheduler: str | None, plot: Path | None
) -> None:
    """Each model is written as soon as it is learned, so one object's fault costs no other."""
    _prepare(out / "objects", plot)
    models, faults = list[ObjectModel](), list[str]()
    for item, model, error in _learned(work, Library(out), jobs, scheduler):
        if model:
            model.write(out / "objects" / f"{model.name}.json")
            models.append(model)
        else:
            faults.append(f"{item.name}: {error}")
    models.sort(key=lambda model: model.name)
    for model in models:
        print(_describe_object(model))
    if models:
        print(f"Written to {out / 'objects'}; use them with --models {shlex.quote(str(out))}")
    if plot and models:
        from executive.figures.objects import plot_objects

        plot_objects(models, plot)
    if faults:
        raise SearchtrackError("\n".join(faults))


def _learned(
    work: list[Assignment], library: Library, jobs: int | None, scheduler: str | None
) -> Iterator[tuple[Assignment, ObjectModel | None, str | None]]:
    learn = partial(learn_object, schemas=library.schemas())
    with _progress() as progress:
        if len(work) == 1 and not scheduler:
            task = progress.add_task(f"{work[0].name}, rest by rest", total=None)
            model = learn(work[0], lambda n, of: progress.update(task, completed=n, total=of))
            yield work[0], model, None
            return
        files = [path for item in work for path in item.files]
        outcomes = spread(learn, work, jobs, scheduler, files)
        for outcome in progress.track(outcomes, len(work), description="objects"):
            yield outcome.item, outcome.value, outcome.error


def _contexts(name: str) -> list[tuple[Context, Path | None]]:
    """A bundled context, or those in a file, each with the file."""
    path = expanded(name)
    if not path.suffix:
        return [(choose(name, {c.name: c for c in CURRICULUM}, "context"), None)]
    if path.suffix.casefold() != ".py" or not path.is_file():
        raise SearchtrackError(f"{path}: no such .py file")
    with users_code(path):
        found = [v for v in vars(neighbours.run_file(path)).values() if isinstance(v, Context)]
    if not found:
        raise SearchtrackError(f"{path}: it defines no Context")
    return [(context, path) for context in found]


def _prepare(folder: Path, plot: Path | None) -> None:
    """Refuse outputs that cannot be written before the work, and not after it."""
    make_folder(folder)
    if not os.access(folder, os.W_OK):
        raise SearchtrackError(f"cannot write in the folder {folder}")
    if plot:
        check_plot(plot)


@contextmanager
def _progress() -> Iterator[Progress]:
    name = TextColumn("{task.description}", markup=False)
    columns = name, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True)) as progress:
        yield progress


def _describe_schema(lesson: Lesson, model: SchemaModel) -> str:
    last = lesson.trials[-10:]
    lines = [
        f"{model.name}: {sum(t.converged for t in last)} of the last {len(last)} trials converged",
        f"  state [{' '.join(model.elements)}]",
    ]
    for vector, action in model.policy.items():
        lines.append(f"  [{' '.join(vector)}] → {' subject to '.join(reversed(action))}")
    return "\n".join(lines)


def _describe_object(model: ObjectModel) -> str:
    ways = {rest.object_to_rest: rest for rest in model.rests}.values()
    graspable = any(rest.grasps for rest in ways)
    lines = [
        f"{model.name}: rests in {len(ways)} ways",
        f"  features worth tracking: {', '.join(model.affordances()) or 'none'}",
    ]
    if not graspable:
        return "\n".join([*lines, "  no grasp lifted it; it can still be recognised"])
    for number, rest in enumerate(ways, 1):
        height = rest.features["shape"].sizes[0] * 1000
        held = ", ".join(f"{g.successes}/{g.trials}" for g in rest.grasps)
        grasps = f"grasps held {held}" if held else "no grasp lifted it"
        lines.append(f"  rest {number}, {height:.0f} mm high: {grasps}")
    return "\n".join(lines)
