"""Wall time of each command on a small input, beside `python -c "import py_trees, numpy"`."""

import statistics
import sys
import tempfile

from benchmarks import SEARCHTRACK, timed

BASELINE = "import py_trees, numpy"
COMMANDS = (
    "--help",
    "eval --help",
    "learn --help",
    "new task{round}",
    "new task_xml{round} --xml",
    "nodes",
    "check grab",
    "check task_xml{round}.xml",
    "render grab -o grab.svg",
    "render grab -o grab.png",
    "run grab",
    "eval grab --episodes 1",
)


def measure(rounds: int = 7) -> dict:
    """The commands take turns, so that a busy moment falls on all alike."""
    seconds = {name: [] for name in (BASELINE, *COMMANDS)}
    with tempfile.TemporaryDirectory() as folder:
        for round in range(rounds):
            seconds[BASELINE].append(timed(sys.executable, "-c", BASELINE).wall)
            for command in COMMANDS:
                words = command.format(round=round).split()
                seconds[command].append(timed(SEARCHTRACK, *words, folder=folder).wall)
    medians = {name.format(round=""): statistics.median(times) for name, times in seconds.items()}
    return {
        "seconds": medians,
        "times the import": {name: value / medians[BASELINE] for name, value in medians.items()},
    }
