from pathlib import Path
from types import SimpleNamespace

import pytest

from executive.episode import Setup
from executive.viewer.timeline import Timeline
from executive.viewer.watch import Watch
from sim.world import World

TREE = Path(__file__).with_name("plain_grab.py")


@pytest.fixture(scope="session")
def grab(tmp_path_factory):
    """One recorded run of a tree: its file, its events, their timeline and its result."""
    from executive.viewer.recorder import Recorder

    path, heard, timeline = tmp_path_factory.mktemp("grab") / "grab.mcap", [], Timeline()
    with World() as world:
        listeners = [Recorder(path, print), heard.append, timeline]
        result = Watch(world, listeners, whole=True).play(Setup(TREE), 3)
    return SimpleNamespace(tree=TREE, path=path, events=heard, timeline=timeline, result=result)


@pytest.fixture
def watch():
    """Plays a tree, and gives its timeline and its result."""

    def play(tree, scene=None, listeners=(), seed=0, **setup):
        timeline = Timeline()
        with World() as world:
            watched = Watch(world, [*listeners, timeline], whole=True)
            return timeline, watched.play(Setup(tree, scene, **setup), seed)

    return play
