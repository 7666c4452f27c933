"""Measurements of searchtrack beside its alternatives. Each module has a `measure()`."""

import resource
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

SEARCHTRACK = Path(sys.executable).with_name("searchtrack")


class Timing(NamedTuple):
    wall: float
    cpu: float  # of the command and all its processes
    output: str


def figures_of(name: str) -> dict:
    return import_module(f"benchmarks.{name}").measure()


def timed(*command: object, folder: Path | str | None = None) -> Timing:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall_before, cpu_before = time.perf_counter(), cpu()
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True, cwd=folder)
    return Timing(time.perf_counter() - wall_before, cpu() - cpu_before, done.stdout.decode())
