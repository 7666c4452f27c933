"""`python -m benchmarks [NAME...]` prints what each module's `measure()` returns."""

import argparse
import json
import multiprocessing
import os
import platform
import re
import sys
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from numbers import Integral, Real
from pathlib import Path

from benchmarks import figures_of
from executive.evaluation.pool import CORES
from executive.evaluation.worker import ONE_THREAD


def main() -> int:
    files = sorted(Path(__file__).parent.glob("[!_]*.py"))
    known = [f.stem for f in files if re.search(rb"^def measure\(", f.read_bytes(), re.MULTILINE)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(known)}")
    parser.add_argument("--out", type=Path, metavar="FILE", help="also write the figures as JSON")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(known)}")

    os.environ.update(ONE_THREAD)
    machine = f"{platform.machine()}, {CORES} cores, Python {platform.python_version()}"
    print(machine)
    figures, failed = {"machine": machine}, False
    for name in arguments.names or known:
        print(f"\n{name}", flush=True)
        started = time.monotonic()
        # A process each, so that none inherits another's imports, caches or memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            try:
                figures[name] = process.submit(figures_of, name).result()
            except Exception:
                traceback.print_exc()
                failed = True
                continue
        _show(figures[name], "  ")
        print(f"  (took {time.monotonic() - started:.0f} s)")
        if arguments.out:
            arguments.out.write_text(json.dumps(figures, indent=2, default=float))
    return int(failed)


def _show(figures: dict, indent: str) -> None:
    width = max((len(str(key)) for key in figures), default=0)
    for key, value in figures.items():
        if isinstance(value, dict):
            print(f"{indent}{key}")
            _show(value, indent + "  ")
        else:
            rounded = isinstance(value, Real) and not isinstance(value, Integral)
            print(f"{indent}{key!s:{width}}  {f'{value:.4g}' if rounded else value}")


if __name__ == "__main__":
    sys.exit(main())
