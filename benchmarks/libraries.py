"""What a large folder of object models costs `radio`."""

import shutil
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

from benchmarks.trials import CATALOGUE
from executive.episode import Setup, play
from models.library import BUNDLED
from sim.world import World


def measure(episodes: int = 4) -> dict:
    figures = {}
    with World() as world:
        play(Setup("radio"), 0, world)  # so that no size pays for the imports
        for count in (10, 100, 1000):
            with tempfile.TemporaryDirectory() as folder:
                objects = Path(folder, "objects")
                objects.mkdir()
                for number, name in enumerate(islice(cycle(CATALOGUE), count)):
                    shutil.copy(BUNDLED / "objects" / f"{name}.json", objects / f"{number}.json")
                setup = Setup("radio", models=folder)
                first, *later = (play(setup, seed, world) for seed in range(episodes + 1))
            figures[f"{count} more models"] = {
                "goal met": f"{sum(bool(r.goal_met) for r in (first, *later))}/{episodes + 1}",
                "CPU s of the first episode": first.cpu_seconds,
                "CPU s of a later one": mean(result.cpu_seconds for result in later),
            }
    return figures
