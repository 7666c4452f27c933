from executive.viewer.events import Node
from executive.viewer.timeline import first_folds


def test_a_lone_planner_starts_open_and_several_start_folded():
    one = [Node("root", "", -1, False), Node("pick", "", 0, False, True), Node("look", "", 1, True)]
    assert first_folds(one) == {2}
    assert first_folds([*one, Node("place", "", 0, False, True)]) == {1, 2, 3}


def test_a_schema_that_fails_is_a_failure_and_its_leaves_are_not(watch, scene):
    timeline, result = watch("grab", scene(""))
    assert result.status == "FAILURE"
    assert set(timeline.failures) == {len(timeline.ticks) - 2}
    assert any(state == "-" for _, state in timeline.turns[1])


def test_the_posterior_stands_only_while_its_planner_runs(watch):
    timeline, _ = watch("radio", parameters={"strategy": "paper"})
    rounds = [timeline.standing_round(timeline.ticks[tick].time) for tick in timeline.decisions]
    assert len(rounds) > 1 and all(decision.goal_samples for decision in rounds)
    assert rounds[0].entropy > rounds[-1].entropy
    assert timeline.standing_round(0) is timeline.standing_round(timeline.ticks[-1].time) is None
