"""The manual's pages say what the code does."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

import executive
from executive.runtime import Decision, Entry
from executive.training import grasp_trials
from models.objects import FeatureModel, GraspModel, Rest
from sim import turntable

ROOT = Path(__file__).parents[2]
PAGES = ("tutorial", "extending", "commands", "models", "architecture")


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL)


def quoted(name):
    return {word.split(" -")[0] for word in re.findall(r"`([^`\n]+)`", page(name))}


def test_the_tutorial_can_be_followed(shell, monkeypatch):
    monkeypatch.setattr(turntable, "DROPS", 0)  # to be quick: one rest, and one grasp of it
    monkeypatch.setattr(grasp_trials, "PROOFS", ((3,),))
    Path("mine").mkdir()
    files = re.findall(r"Save this as `(.*?)`.*?```\w+\n(.*?)```", page("tutorial"), re.DOTALL)
    for name, text in files:
        Path(name).write_text(text)
    for line in "".join(blocks("tutorial", "sh")).splitlines():
        status, output = shell(line.replace("--episodes 20", "--episodes 1 --min-success 1"))
        if "exits with 1" in line:
            assert status == 1 and "no radio is there" in output
        else:
            assert status == 0 and "FALSE SUCCESS" not in output, f"{line}\n{output}"


def test_the_belief_answers_as_the_page_says():
    exec(blocks("models", "python")[0], {})


def test_the_schema_file_runs(tmp_path):
    (tmp_path / "schemas").mkdir()
    (tmp_path / "schemas" / "find_red.json").write_text(blocks("models", "json")[0])
    (tree := tmp_path / "t.xml").write_text(
        "<root><BehaviorTree ID='T'><FindRed/></BehaviorTree></root>"
    )
    scene = ROOT / "examples" / "03_search_and_track.toml"
    assert executive.run(tree, scene, models=tmp_path).status == "SUCCESS"


def test_every_key_and_name_is_described():
    stored = {key for kind in (Rest, FeatureModel, GraspModel) for key in kind.model_fields}
    assert stored | {*executive.STRATEGIES, *executive.Library().schemas()} <= quoted("models")
    reported = {
        field.name for kind in (executive.Result, Entry, Decision) for field in fields(kind)
    }
    trees = {path.stem for path in (ROOT / "trees").glob("*.toml")}
    assert reported | trees <= quoted("commands")
    signals = {name for name in executive.SIGNALS if not name.endswith(" feature")}
    assert signals | {*executive.POTENTIALS} <= quoted("extending")


@pytest.mark.parametrize("name", PAGES)
def test_the_files_that_a_page_names_exist(name):
    links = [f"docs/{link}" for link in re.findall(r"\]\(([^:#)]+)[#)]", page(name))]
    paths = re.findall(
        r"`((?:controllers|executive|models|sim|trees|examples)/[\w/.]*)`", page(name)
    )
    assert [path for path in links + paths if not (ROOT / path).exists()] == []
