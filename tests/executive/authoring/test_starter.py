import shlex
from pathlib import Path

import pytest

from executive import run


def test_both_starters_are_sound_and_give_the_same_episode(searchtrack):
    said = searchtrack("new", "my tasks/it's v1.2").out
    assert searchtrack("new", "other", "--xml").status == 0
    *_, checking, _, _ = said.splitlines()
    assert searchtrack(*shlex.split(checking)[1:], "other.xml").status == 0
    result = run("other.xml")
    assert (result.status, result.goal_met) == ("SUCCESS", True)
    assert result == run("my tasks/it's v1.2.py")


@pytest.mark.parametrize("existing", ["a.py", "a.toml"])
def test_nothing_is_overwritten(searchtrack, existing):
    Path(existing).write_text("mine")
    done = searchtrack("new", "a")
    assert done.status == 2
    assert existing in done.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {existing: "mine"}


@pytest.mark.parametrize("words", [["executive"], ["."], ["a.py", "--xml"], ["x" * 300]])
def test_bad_names(searchtrack, words):
    assert searchtrack("new", *words).status == 2
    assert not list(Path().iterdir())
