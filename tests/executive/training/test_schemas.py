import pytest

from executive import Context, Schema, SearchtrackError, search, track
from executive.episode import Setup, play
from executive.training.curriculum import CURRICULUM
from executive.training.schemas import Lesson
from models.library import Library


def test_figure_1a_is_learned_in_25_trials_and_serves_for_another_cue(world, scene):
    lesson = Lesson(CURRICULUM[0], world, Library(), seed=11)
    for _ in range(25):
        lesson.trial()
    model = lesson.schema()
    assert all(set(model.action(state)) == {"search", "track"} for state in ("XX", "0-", "1-"))
    assert model.action("00")[0] == "track"
    assert all(trial.rewards <= 1 for trial in lesson.trials)

    blocks = scene('[objects]\na = { source = "red_block" }\nb = { source = "green_block" }')
    assert play(Setup(Schema(model, signal="green"), blocks), 0, world).status == "SUCCESS"
    assert play(Setup(Schema(model, signal="purple"), blocks), 0, world).status == "FAILURE"


def test_a_context_that_nothing_rewards_is_refused(world):
    context = Context("idle", {"look": search("gaze"), "rest": track("posture")})
    with pytest.raises(SearchtrackError, match="TRACK of the environment"):
        Lesson(context, world, Library())
