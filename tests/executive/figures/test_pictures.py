from dataclasses import replace

import matplotlib
import pytest
from lxml import etree

from executive.episode import Result
from executive.figures.canvas import picture
from executive.figures.objects import plot_objects
from executive.figures.posterior import plot_run
from executive.figures.schemas import plot_lessons
from executive.runtime import Decision, Entry
from executive.training.curriculum import CURRICULUM
from executive.training.schemas import Lesson
from models.library import Library
from models.objects import FeatureModel

NAME = r"$\x$ <b>größe"  # not mathematics, and not markup
RESULT = Result("FAILURE", None, None, None, [], 0, 2.0, 0.0, 0, 0, None, [], [])
GOALS, OUTLINE = [(0.5, 0.0, 0.04, 1.0)], [(0.5, 0.0), (0.55, 0.02)]
ROUND = Decision(1.0, NAME, "red", "why", {"red": 1.25}, -3.0, 0.5, {NAME: 0.9}, GOALS, OUTLINE)

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def words(tmp_path):
    """Draws a picture, and gives its text."""

    def drawn(plot, subject):
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            plot(subject, path := tmp_path / "picture.SVG")
        return "\n".join(text.text for text in etree.parse(path).iter("{*}text"))

    return drawn


def test_a_round_shows_its_reasons_and_users_names_as_text(words):
    text = words(plot_run, replace(RESULT, decisions=[ROUND]))
    for part in (f"1. {NAME}", "→ red: why", "1.25", f"{NAME} 90%", "-3.0 nats, success 50%"):
        assert part in text


def test_of_many_rounds_the_first_and_last_are_among_those_drawn(words):
    empty = Decision(9.0, "a\0b" * 50, "nothing", "", {}, 0.0, 0.0, {}, [], [])
    text = words(plot_run, replace(RESULT, decisions=[ROUND] * 199 + [empty]))
    assert "8 of 200 rounds" in text and f"\n1. {NAME}" in text and "\n200. a" in text


@pytest.mark.parametrize("account", [[], [Entry(1.0, NAME, "-", "lost")]])
def test_a_run_with_no_planner_says_so_and_shows_its_account(words, account):
    text = words(plot_run, replace(RESULT, account=account))
    assert "No planner ran" in text and (NAME in text) == bool(account)


def test_a_lesson_shows_each_state_of_its_policy_and_its_distribution(words, world):
    touch = CURRICULUM[1]
    elements = dict(zip((NAME, "press"), touch.elements.values(), strict=True))
    lesson = Lesson(replace(touch, elements=elements, description=NAME), world, Library())
    for _ in range(6):
        lesson.trial()
    text = words(plot_lessons, [lesson])
    assert all(f"[{' '.join(vector)}]" in text for vector in lesson.schema().policy)
    assert f"Pr(u | p = 1) of {NAME}" in text and "opening (m)" in text and "reward" in text


def test_an_object_with_no_grasp_and_no_measured_shape_is_drawn_too(words):
    radio = Library().object("radio")
    nothing = {"features": {"shape": FeatureModel(detection=1)}, "grasps": [], "outline": []}
    bare = radio.model_copy(
        update={"name": NAME, "rests": [radio.rests[0].model_copy(update=nothing)]}
    )
    text = words(plot_objects, [radio, bare])
    assert f"{NAME}, rest 1 of 1" in text and "radio, rest 1" in text


def test_a_picture_that_fails_leaves_the_old_one_and_the_style_alone(tmp_path):
    (path := tmp_path / "old.png").write_text("old")
    with pytest.raises(KeyboardInterrupt), picture(path, 2, 2):
        raise KeyboardInterrupt
    assert path.read_text() == "old" and matplotlib.rcParams["text.parse_math"]
