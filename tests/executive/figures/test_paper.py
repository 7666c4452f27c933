import dataclasses

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from controllers.errors import SearchtrackError
from executive.cli.main import application
from executive.figures import paper
from models.library import Library
from models.strategies import EPSILON


@pytest.fixture(scope="module")
def radio(world):
    return paper.watch_radio(world, None, 1)


def grasps_about(kind, radio, world):
    """The grasp posterior given one real feature, as complex offsets from that feature."""
    thing = paper.after_one_look(radio[1], world)[kind]
    belief, seen = thing.belief, thing.evidence[kind]
    belief = belief.given(belief.catalogue.rows_of(["radio"]))
    x, y, _ = belief.posterior("grasp", np.random.default_rng(0), 1000).T
    return x - seen.x + 1j * (y - seen.y)


@pytest.mark.parametrize("kind", ["shape", "green", "black"])
def test_an_elongated_feature_leaves_two_opposite_modes(kind, radio, world):
    offsets = grasps_about(kind, radio, world)
    mode = offsets[np.argmax((abs(offsets[:, None] - offsets) < 0.004).sum(axis=1))]
    shares = [(abs(offsets - side * mode) < 0.012).mean() for side in (1, -1)]
    assert abs(mode) > 0.012 and min(shares) > 0.3 and sum(shares) > 0.75


def test_the_knob_leaves_a_ring(radio, world):
    offsets = grasps_about("yellow", radio, world)
    radius = np.median(abs(offsets))
    assert radius > 0.005 and (abs(abs(offsets) - radius) < 0.004).mean() > 0.9
    assert np.histogram(np.angle(offsets), 8, (-np.pi, np.pi))[0].min() > 0.6 * len(offsets) / 8


def test_algorithm_1_takes_the_most_telling_look_and_is_sure_after_two(radio):
    first, second, third, *_ = radio[0].decisions
    assert first.choice == max(first.information, key=first.information.get)
    assert first.entropy > second.entropy > EPSILON > third.entropy
    assert radio[0].goal_met


def test_figure_2_counts_whole_paths_from_each_schemas_first_state(world, monkeypatch):
    monkeypatch.setattr(paper, "GRASPS", 1)
    transitions = paper.watch_grasps(world, library := Library(), 0)
    assert set(transitions) == {"reach_grasp", "search_track", "touch"}
    for name, counts in transitions.items():
        befores, afters = map(set, zip(*counts, strict=True))
        assert befores - afters == {library.schema(name).start}
        assert any(vector.endswith("1") for vector in afters)


def test_the_command_draws_every_figure(tmp_path, monkeypatch):
    monkeypatch.setattr(paper, "CURRICULUM", [dataclasses.replace(paper.CURRICULUM[0], trials=4)])
    monkeypatch.setattr(paper, "GRASPS", 1)
    out = tmp_path / "new folder"
    done = CliRunner().invoke(application(), ["reproduce", "--out", str(out)])
    paths = [out / f"figure{number}.png" for number in (1, 2, 4, 5, 6)]
    assert done.stdout.splitlines() == list(map(str, paths))
    assert sorted(out.iterdir()) == paths
    assert all(np.asarray(Image.open(path).convert("L")).std() > 10 for path in paths)


def test_a_file_in_the_folders_place_is_refused(tmp_path):
    (out := tmp_path / "file").touch()
    done = CliRunner().invoke(application(), ["reproduce", "--out", str(out)])
    assert isinstance(done.exception, SearchtrackError) and str(out) in str(done.exception)
