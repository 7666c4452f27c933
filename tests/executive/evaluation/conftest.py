import os
import subprocess
import sys
from pathlib import Path

import pytest

DICE = """
import ctypes, os, time
from pathlib import Path
from py_trees.behaviour import Behaviour
from py_trees.common import Status

class Dice(Behaviour):
    def __init__(self, chance, wild, pause):
        super().__init__("dice [b]$x$")
        self.chance, self.wild, self.pause = chance, wild, pause

    def setup(self, runtime, **_):
        self.rng = runtime.rng

    def update(self):
        from faces import describe

        roll = self.rng.random()
        print("rolling")
        time.sleep(self.pause)
        if self.wild and roll < 0.1:  # seed 3
            ctypes.string_at(0)
        if self.wild and roll > 0.9:  # seed 4
            time.sleep(1000)
        if self.wild and 0.5 < roll < 0.6:  # seed 1
            1 / 0
        self.feedback_message = describe(roll)
        return Status.SUCCESS if roll < self.chance else Status.FAILURE

def create_root(chance=0.5, wild=False, pause=0.0, note=""):
    return Dice(chance, wild, pause)
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working folder of a user whose own names clash with ours. Its tree takes one tick."""
    folder = tmp_path / "my project"
    (folder / "trees").mkdir(parents=True)
    for name in ("models.py", "sim.py"):
        (folder / name).write_text("raise RuntimeError('not the one that searchtrack needs')")
    (folder / "trees/dice.py").write_text(DICE)
    (folder / "trees/faces.py").write_text("def describe(roll): return f'rolled {roll:.3f}'")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def start():
    """Starts one of the environment's programs, which does not outlive the test."""
    started = []

    def popen(program, *words, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        command = [Path(sys.executable).with_name(program), *map(os.fspath, words)]
        started.append(subprocess.Popen(command, **options))
        return started[-1]

    yield popen
    for process in started:
        with process:
            process.kill()
