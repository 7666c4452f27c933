from itertools import product

import numpy as np
import pytest

from models.policy import LUCK, TOLERANCE, extract_policy
from models.qlearning import DISCOUNT, Experience, QLearner

KINDS = {"search": "search", "track": "track"}
SEARCH, TRACK, BOTH = ("search",), ("track",), ("track", "search")


def step(state, action, seconds, outcome, ends=False):
    pays = outcome[-1] == "1"
    return Experience(
        state, action, seconds, outcome, ends or pays, {"cue"} if pays else set(), set()
    )


def search_track(state, action, rng):
    """Figure 1's world in small: only a search that also tracks notices the cue."""
    if state[1] == "0" and action != SEARCH:
        return (0.5, "X1") if action == TRACK else (1.5, "01")
    if action == BOTH:
        return (0.6, "00") if rng.random() < 0.5 else (1.0, "1-")
    return (1.0, "1X") if action == SEARCH else (1.0, "X-")


@pytest.mark.parametrize("seed", range(5))
def test_figure_1s_policy_is_learned_in_a_small_world(seed):
    rng = np.random.default_rng(seed)
    learner = QLearner([SEARCH, TRACK, BOTH], rng)
    for _ in range(25):
        learner.begin_trial()
        state = "XX"
        while state[-1] != "1":
            action = learner.choose(state)
            learner.learn(experience := step(state, action, *search_track(state, action, rng)))
            state = experience.outcome
    policy = extract_policy(learner.experiences, "cue", KINDS)
    assert policy == {"XX": BOTH, "1-": BOTH, "00": TRACK}


@pytest.mark.parametrize("seed", range(15))
def test_the_policy_is_nearly_the_best_of_all_that_there_are(seed):
    rng, states, actions = np.random.default_rng(seed), ["XX", "0-", "1-", "X-"], [SEARCH, TRACK]
    world = {
        (state, action): (rng.uniform(0.5, 4), str(rng.choice([*states[n + 1 :], "X1", "--"])))
        for (n, state), action in product(enumerate(states), actions)
    }
    world["XX", SEARCH], world["0-", TRACK] = (4.0, "0-"), (4.0, "X1")  # there is always a way

    def trial(policy, state="XX"):
        while state in states:
            seconds, outcome = world[state, policy[state]]
            yield step(state, policy[state], seconds, outcome, outcome == "--")
            state = outcome

    def worth(policy):
        steps = list(trial(policy))
        return len(steps[-1].rewards) * DISCOUNT ** sum(s.seconds for s in steps)

    policies = [dict(zip(states, each, strict=True)) for each in product(actions, repeat=4)]
    policy = extract_policy([s for p in policies * 4 for s in trial(p)], "cue", KINDS)
    luck = LUCK / np.sqrt(4 * len(policies) / 2)  # half of the trials begin with each action
    assert worth(policy) >= (1 - TOLERANCE - luck) * max(map(worth, policies))


@pytest.mark.parametrize(("slower", "second"), [(0.1, TRACK), (3.0, SEARCH)])
def test_a_branch_is_kept_only_if_it_gains_more_than_noise_might(slower, second):
    first = step("XX", TRACK, 1, "X-")
    trials = [first, step("X-", SEARCH, 1, "X1"), first, step("X-", TRACK, 1 + slower, "X1")]
    assert extract_policy(trials * 3, "cue", KINDS) == {"XX": TRACK, "X-": second}


def test_steps_that_each_pay_but_never_in_a_row_are_not_strung_together():
    quick = [step("XX", SEARCH, 0.1, "X-"), step("X-", TRACK, 1, "--", ends=True)]
    slow = [step("XX", TRACK, 3, "X-"), step("X-", TRACK, 1, "X1")]
    assert extract_policy((quick + slow) * 4, "cue", KINDS)["XX"] == TRACK


def test_a_goal_that_never_paid_gives_no_policy():
    assert extract_policy([step("XX", TRACK, 1, "X1")], "another cue", KINDS) == {}


def test_the_two_orders_of_a_pair_share_evidence_while_its_track_has_no_reference():
    start, other = step("XX", BOTH, 0.4, "0-"), BOTH[::-1]
    unlucky = [start, step("0-", BOTH, 1, "--", ends=True)]
    lucky = [start, step("0-", other, 1, "00"), step("00", BOTH, 0.3, "01")]
    assert set(extract_policy(unlucky * 3 + lucky * 3, "cue", KINDS).values()) == {BOTH}


def test_a_step_that_never_does_anything_is_dropped_even_if_it_was_lucky():
    direct = [step("XX", TRACK, 1.5, "1-"), step("1-", SEARCH, 1, "X1")]
    detour = [step("XX", SEARCH, 0.03, "-X"), step("-X", TRACK, 0.9, "1-"), direct[1]]
    assert extract_policy((direct + detour) * 4, "cue", KINDS) == {"XX": TRACK, "1-": SEARCH}
