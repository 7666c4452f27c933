from contextlib import closing

import pytest

from executive import SearchtrackError
from executive.evaluation.journal import Journal
from executive.evaluation.results import Episode

SETUPS = {"=a, b": "s0123456789abcde"}
EPISODES = [
    Episode("=a, b", 0, "SUCCESS", True, sim_seconds=4.125, looks=2, grasp_attempts=11),
    Episode("=a, b", 1, "FAILURE", False, '=cmd("größe"), then', "'quoted", grasp_attempts=12),
]


@pytest.fixture(params=["rows.CSV", "rows.jsonl"])
def path(request, tmp_path):
    return tmp_path / request.param


def fill(path, setups=SETUPS):
    """Carry on to the end, and return what was there before."""
    with closing(Journal(path, setups)) as journal:
        for episode in EPISODES[len(journal.earlier) :]:
            journal.write(episode)
        return journal.earlier


def test_a_file_cut_at_any_byte_resumes_to_the_same_episodes(path):
    fill(path)
    whole = path.read_bytes()
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        assert len(fill(path)) >= whole[:length].count(b"\n") - (path.suffix == ".CSV")
        assert fill(path) == EPISODES


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_a_file_that_an_editor_saved_resumes(path, end):
    fill(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", end) + end)
    assert fill(path) == EPISODES


@pytest.mark.parametrize(
    "foreign", [b"my notes", b'{"seed": 1}', b"a,b\n1,2\n", b"\x89PNG\0\xff", b"[" * 200_000]
)
def test_a_foreign_file_is_left_alone(path, foreign):
    path.write_bytes(foreign)
    with pytest.raises(SearchtrackError, match=r"rows\.\w+:1: .* left as it is"):
        fill(path)
    assert path.read_bytes() == foreign


def test_another_setups_rows_are_refused_even_without_a_last_line_end(path):
    with closing(Journal(path, SETUPS)) as journal:
        journal.write(EPISODES[0])
    path.write_bytes(before := path.read_bytes().rstrip())
    with pytest.raises(SearchtrackError, match="another setup"):
        fill(path, {"=a, b": "sfffffffffffffff"})
    assert path.read_bytes() == before


def test_two_evaluations_cannot_share_a_file(path):
    with closing(Journal(path, SETUPS)), pytest.raises(SearchtrackError, match="another evaluat"):
        Journal(path, SETUPS)


def test_no_cell_is_a_formula(tmp_path):
    fill(tmp_path / "rows.csv")
    text = (tmp_path / "rows.csv").read_text(encoding="utf-8")
    assert ',"=' not in text and ",=" not in text and "'=cmd" in text
