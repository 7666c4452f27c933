import numpy as np
import pytest

from models.qlearning import DISCOUNT, LEAST_COST, Experience, QLearner

A, B, C = ACTIONS = [("a",), ("b",), ("c",)]


def step(state, action, seconds, outcome="end", pays="", spent=""):
    return Experience(state, action, seconds, outcome, outcome == "end", set(pays), set(spent))


def taught(*experiences, actions=(A, B)):
    learner = QLearner(actions, np.random.default_rng(0))
    for experience in experiences:
        learner.learn(experience)
    learner.begin_trial()
    return learner


@pytest.mark.parametrize("seed", range(8))
def test_choices_are_optimal_by_value_iteration_on_a_random_semi_markov_problem(seed):
    rng = np.random.default_rng(seed)
    outcomes, seconds = rng.integers(6, size=(4, 3, 3)), rng.uniform(0.5, 6, (4, 3, 3))
    values = np.array([0.0, 0, 0, 0, 1, 0])  # the last two end a trial, and one of them pays
    for _ in range(300):
        q = (DISCOUNT ** np.maximum(seconds, LEAST_COST) * values[outcomes]).mean(axis=2)
        values[:4] = q.max(axis=1)
    steps = [
        step(str(s), ACTIONS[a], seconds[s, a, n], str(to) if to < 4 else "end", "x" * int(to == 4))
        for (s, a, n), to in np.ndenumerate(outcomes)
    ]
    learner = taught(*steps, actions=ACTIONS)
    chosen = [ACTIONS.index(learner.choose(str(state))) for state in range(4)]
    assert q[range(4), chosen] == pytest.approx(values[:4], abs=0.003)


@pytest.mark.parametrize(("seconds", "best"), [(1.5, A), (3.0, B)])
def test_it_is_time_that_is_discounted_and_not_steps(seconds, best):
    two_steps = [step("s", B, 1, "t"), step("t", A, 1, pays="x"), step("t", B, 1)]
    assert taught(step("s", A, seconds, pays="x"), *two_steps).choose("s") == best


def test_a_stimulus_that_has_paid_is_not_counted_again_round_a_loop():
    loop = [step("s", A, 0.1, "s", pays="x"), step("s", A, 0.1, "s", spent="x")]
    onward = [step("s", B, 4, pays="y"), step("s", B, 4, pays="y", spent="x")]
    learner = taught(*loop, *onward)
    assert learner._q[0].max() < 2  # there are two stimuli
    assert taught(*loop[:1], step("s", B, 0, pays="xy")).choose("s") == B


def test_every_action_is_tried_before_any_is_repeated():
    learner, tried = taught(actions=ACTIONS), []
    for _ in ACTIONS:
        tried.append(learner.choose("s"))
        learner.learn(step("s", tried[-1], 1, pays="x"))
    assert sorted(tried) == ACTIONS


def test_a_trial_does_not_repeat_a_fruitless_favourite_for_ever():
    learner = taught(*[step("s", A, 0, pays="x")] * 20, step("s", B, 9, pays="x"))
    choices = []
    for _ in range(4):
        choices.append(learner.choose("s"))
        learner.learn(step("s", choices[-1], 0.1, "s"))
    assert choices[0] == A and B in choices
