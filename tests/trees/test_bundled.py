import pytest

from executive.episode import Setup, play
from executive.loader import BUNDLED_TREES
from sim.scene import Scene

NAMES = sorted(path.stem for path in BUNDLED_TREES.glob("[!_]*.py"))


@pytest.mark.parametrize("name", NAMES)
def test_it_meets_the_goal_of_its_scene(world, name):
    result = play(Setup(name), 0, world)
    assert (result.status, result.reason, result.faults) == ("SUCCESS", None, [])
    assert result.goal_met and world.referee.violations == []


@pytest.mark.parametrize("name", [name for name in NAMES if name != "tidy"])
def test_on_an_empty_table_it_soon_fails_and_says_why(world, name):
    result = play(Setup(name, Scene(), time_limit=30), 0, world)
    assert result.status == "FAILURE" and result.sim_seconds < 30
    assert "table" in result.reason and result.grasp_attempts == 0


def test_an_empty_table_is_already_tidy(world):
    result = play(Setup("tidy", Scene(), parameters={"rules": "block > bin"}), 0, world)
    assert result.status == "SUCCESS" and result.sim_seconds < 30
    assert result.account[-1].message == "none is left, after 0"
