from pathlib import Path

import pytest

from sim.scene import Scene
from sim.world import World

YCB = Path(__file__).parents[2] / "shared" / "data" / "ycb"


@pytest.fixture(scope="session")
def world():
    """One simulator for every test; each starts with `world.reset`."""
    with World() as world:
        yield world


@pytest.fixture(scope="session")
def ycb():
    if not YCB.is_dir():
        pytest.skip("the scanned objects are not beside the repository, in shared/data/ycb")
    return YCB


@pytest.fixture
def scene(tmp_path):
    """Makes a scene from a file's text. Its paths start from `tmp_path`."""

    def read(text=""):
        path = tmp_path / "scene.toml"
        path.write_text(text, encoding="utf-8")
        return Scene.read(path)

    return read
