import json
import math
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from controllers.robot import HEAD
from executive import SIGNALS
from executive.episode import Setup, play

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMANDS = re.findall(r"`((?:searchtrack|python) .*?)`", (EXAMPLES / "README.md").read_text())


def commands(number):
    return [command for command in COMMANDS if f"examples/{number:02}_" in command]


@pytest.fixture
def example(world):
    def run(number, **parameters):
        (command,) = commands(number)
        setup = Setup(EXAMPLES.parent / command.split()[2], parameters=parameters)
        result = play(setup, 0, world)
        assert world.referee.violations == []
        return result

    return run


def test_every_example_has_a_command_and_a_scene():
    for file in (*EXAMPLES.glob("*.py"), *EXAMPLES.glob("*.xml")):
        assert any(file.name in command for command in COMMANDS)
    assert len(list(EXAMPLES.glob("*.toml"))) == len({c.split("/")[1][:2] for c in COMMANDS})


def test_pick_and_place_is_ten_lines_and_the_same_episode_in_xml(example, world):
    assert len((EXAMPLES / "01_pick_and_place.py").read_text().splitlines()) <= 10
    episodes = []
    for number in (1, 2):
        result = example(number)
        assert result.status == "SUCCESS" and result.goal_met
        story = [(entry.time, entry.state, entry.message) for entry in result.account]
        episodes.append((story, world.robot.positions.tolist(), world.things["red_block"].position))
    assert episodes[0] == episodes[1]


def test_search_and_track_end_over_the_red_block(example, world):
    assert example(3).goal_met
    above = world.things["red_block"].centre + (0, 0, 0.22)
    assert world.robot.hand()[0][:3, 3] == pytest.approx(above, abs=0.015)


def test_the_reactive_tree_waits_for_the_block_but_not_for_ever(example):
    result = example(4)
    assert result.status == "SUCCESS" and result.goal_met
    assert example(4, patience=1).reason == "timed out after 1 s"


def test_a_users_node_is_a_tag(shell):
    status, output = shell(f"{commands(5)[0]} --json")
    assert status == 0 and json.loads(output)["goal_met"]


def test_a_users_potential_is_descended(example, world):
    assert example(6, radius=0.15).status == "SUCCESS"
    distance = math.dist(world.robot.hand()[0][:3, 3], (0.55, 0.2, 0.02))
    assert distance == pytest.approx(0.15, abs=0.003)


def test_a_users_signal_is_tracked(example, world, monkeypatch):
    monkeypatch.setitem(SIGNALS, "own hand", None)  # so that the example's entry is taken out again
    assert example(7).status == "SUCCESS"
    angles = world.robot.body.head.angles_to(np.array([0.5, -0.3, 0.15]))
    assert world.robot.positions[HEAD] == pytest.approx(angles, abs=0.02)


def test_a_users_strategy_chooses_the_looks(example):
    result = example(8)
    assert result.goal_met and result.decisions[0].why.startswith("curious about")


def test_a_users_context_is_learned_and_then_used(shell):
    learn, use = commands(9)
    assert shell(use)[0] == 2
    status, output = shell(f"{learn} --plot curve.png")
    assert status == 0 and "[X X] → look" in output and Path("curve.png").stat().st_size
    status, output = shell(f"{use} --json")
    assert status == 0 and json.loads(output)["account"][-1]["node"] == "Hover"


@pytest.mark.parametrize("number", [10, 11])
def test_a_script_lifts_the_radio(capsys, number):
    runpy.run_path(str(EXAMPLES.parent / commands(number)[0].split()[1]), run_name="__main__")
    assert capsys.readouterr().out == "SUCCESS with faults []\n"
