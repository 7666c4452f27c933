"""`searchtrack eval`: many episodes, counted."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from controllers.errors import SearchtrackError
from executive.cli import options
from executive.cli.outputs import check_plot
from executive.defaults import PATIENCE, TIME_LIMIT

if TYPE_CHECKING:
    from executive.evaluation.results import Evaluation

FAILED, INTERRUPTED = 1, 130

Trees = Annotated[
    list[str], Argument(metavar="TREE...", help="Files or bundled names; several are compared.")
]
Episodes = Annotated[int, Option("--episodes", metavar="N", help="For each variant.")]
FirstSeed = Annotated[int, Option("--seed", metavar="FIRST", help="The first episode's seed.")]
Out = Annotated[
    Path | None,
    Option(
        "--out",
        metavar="FILE",
        parser=options.path,
        help="A .csv or .jsonl to add rows to, and to resume from.",
    ),
]
MinSuccess = Annotated[
    float, Option("--min-success", metavar="RATE", help="Exit with 1 below this rate (0 to 1).")
]
Send = Annotated[
    list[Path] | None,
    Option(
        "--send",
        metavar="PATH",
        parser=options.path,
        help="A file or folder that the tree opens in mid-run.",
    ),
]
Patience = Annotated[
    float, Option("--patience", metavar="SECONDS", help="Wall time after which a tick has hung.")
]


def command(
    trees: Trees,
    episodes: Episodes = 100,
    scene: options.SceneFile = None,
    models: options.Models = None,
    settings: options.Settings = None,
    main: options.Main = None,
    nodes: options.NodeFiles = None,
    seed: FirstSeed = 0,
    time_limit: options.TimeLimit = TIME_LIMIT,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    send: Send = None,
    patience: Patience = PATIENCE,
    out: Out = None,
    min_success: MinSuccess = 0.0,
    as_json: options.Json = False,
    plot: options.Plot = None,
) -> None:
    """Run trees on many seeds, and say how often they meet the goal.

    To compare values of a parameter on the same seeds, repeat its key: --set k=1 --set k=2.
    """
    from executive.evaluation.batch import evaluate
    from executive.evaluation.report import Bar

    if not 0 <= min_success <= 1:
        raise SearchtrackError(f"--min-success is from 0 to 1, such as 0.95, not {min_success:g}")
    if plot:
        check_plot(plot, out)
    values: dict[str, list[str]] = {}
    for key, value in options.pairs(settings):
        values.setdefault(key, []).append(value)
    fixed = {key: given[0] for key, given in values.items() if len(given) == 1}
    vary = {key: given for key, given in values.items() if key not in fixed}
    bar = Bar()
    try:
        with closing(bar):
            evaluation = evaluate(
                *(trees, scene, episodes, seed, jobs, models, fixed, time_limit, main, nodes or ()),
                vary=vary,
                scheduler=scheduler,
                send=send or (),
                out=out,
                patience=patience,
                watch=bar,
            )
    except KeyboardInterrupt:
        if so_far := bar.evaluation:
            _print(so_far, as_json)
            how = "the same command carries on" if out else "with --out FILE it could resume"
            print(f"interrupted after {so_far.done} of {so_far.planned}; {how}", file=sys.stderr)
        raise Exit(INTERRUPTED) from None
    summary = _print(evaluation, as_json)
    if plot:
        from executive.evaluation.plot import plot_evaluation

        plot_evaluation(evaluation, plot)
    _judge(summary, min_success)


def _print(evaluation: "Evaluation", as_json: bool) -> dict[str, Any]:
    from executive.evaluation.report import show

    summary = evaluation.summary
    if as_json:
        print(json.dumps(summary))
    elif evaluation.done:
        show(summary)
    return summary


def _judge(summary: dict[str, Any], min_success: float) -> None:
    for variant in summary["variants"]:
        if variant["errors"] == variant["episodes"]:
            label = variant["variant"]
            reason = next(g["reason"] for g in summary["failures"] if g["variant"] == label)
            raise SearchtrackError(f"no episode of {label} ran to its end: {reason}")
    below = [variant for variant in summary["variants"] if variant["success_rate"] < min_success]
    for variant in below:
        count = f"{variant['goal_met']} of {variant['episodes']}"
        print(f"{variant['variant']}: {count} is below {min_success:g}", file=sys.stderr)
    if below:
        raise Exit(FAILED)
