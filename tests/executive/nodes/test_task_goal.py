import pytest
from py_trees.common import OneShotPolicy, Status
from py_trees.composites import Sequence
from py_trees.decorators import OneShot, Retry, Timeout

from executive import (
    Executive,
    Find,
    Pick,
    Place,
    Recognise,
    SearchtrackError,
    TaskGoal,
    WhileFound,
)
from executive.episode import Setup, play
from sim.scene import Scene


def table(goal=None, **more):
    """Keywords are objects, by their source or their table, and the scene's other keys."""
    keys = {key: more.pop(key) for key in ("camera", "events", "robot") if key in more}
    objects = {n: {"source": spec} if isinstance(spec, str) else spec for n, spec in more.items()}
    return Scene.model_validate({"objects": objects, "goal": goal, **keys})


def at(source, x, y, yaw=0, **more):
    return {"source": source, "pose": {"x": x, "y": y, "yaw": yaw}, **more}


def test_the_paper_strategy_looks_until_the_entropy_is_below_epsilon(world):
    root = Pick(object="radio", strategy="paper")
    result = play(Setup(root, table({"lifted": "radio"}, radio="radio")), 1, world)
    *looks, grasp = result.decisions
    assert result.goal_met and result.looks == len(looks) == 2 and looks[0].choice == "green"
    assert all(look.choice == max(look.information, key=look.information.get) for look in looks)
    assert looks[0].entropy > looks[1].entropy > -9.6 > grasp.entropy


def test_the_paper_strategy_gives_up_where_it_would_loop_for_ever(world):
    root = Pick(object="radio", strategy="paper", epsilon=-50)
    result = play(Setup(root, table(radio="radio")), 1, world)
    assert result.status == "FAILURE" and "no look is left" in result.reason


def test_a_model_finds_the_end_that_is_not_slippery(world):
    scene = table({"lifted": "bar"}, bar="bar_oiled")
    result = play(Setup(Pick(object="bar_oiled"), scene), 2, world)
    assert result.goal_met and (result.grasp_attempts, result.looks) == (1, 0)
    assert play(Setup("grab", scene), 2, world).grasp_attempts > 1


def test_it_takes_the_object_asked_for_among_its_lookalikes(world):
    scene = table(
        {"lifted": "wanted"},
        wanted=at("box_waxed", 0.45, -0.35),
        sibling=at("box_oiled", 0.5, 0.0),
        stranger=at("box_waxed", 0.45, 0.25, scale=1.2),
    )
    assert play(Setup(Pick(object="box_waxed"), scene), 0, world).goal_met


def test_an_absent_object_is_a_failure_that_says_what_is_there(world):
    result = play(Setup(Pick(object="bar_oiled"), table(thing="bar_plain")), 0, world)
    assert result.reason == "no bar_oiled is there; the table has 1 bar_plain"
    assert result.grasp_attempts == 0


def test_two_copies_are_two_instances(world):
    scene = table(one=at("red_block", 0.5, 0.08), other=at("red_block", 0.5, -0.02))
    assert "2 red_block" in play(Setup(Find(object="radio"), scene), 0, world).reason


@pytest.mark.parametrize("scale, answer", [(1.0, "mallet_waxed"), (1.2, "unknown")])
def test_recognition(world, scale, answer):
    scene = table({"recognised": answer}, thing={"source": "mallet_waxed", "scale": scale})
    assert play(Setup(Recognise(), scene), 3, world).goal_met


def test_the_goal_may_be_a_visual_affordance(world):
    scene = table(plain=at("red_block", 0.5, 0.0), radio=at("radio", 0.4, 0.35))
    executive = Executive(TaskGoal(goal="yellow", feature="{knob}"), world.reset(scene).robot)
    while executive.tick() is Status.RUNNING:
        pass
    knob = executive.scope.storage["/knob"]
    assert (knob.x, knob.y) == pytest.approx(world.things["radio"].position[:2], abs=0.005)


@pytest.mark.parametrize(
    "trouble",
    [
        {"events": [{"at": 1.6, "move": "radio"}]},
        {"events": [{"at": "lifted", "knock": "radio"}]},
        {"events": [{"at": 0.3, "block": 2.0}]},
        {"camera": {"depth_noise": 0.003, "dropped_frames": 0.2, "calibration_error": 0.5}},
        {"robot": "xarm6"},
    ],
    ids=["moved", "knocked", "blocked", "poor camera", "xarm6"],
)
def test_it_gets_there_all_the_same(world, trouble):
    scene = table({"lifted": "radio"}, radio="radio", **trouble)
    assert play(Setup(Pick(object="radio"), scene), 4, world).goal_met
    assert not world.referee.violations


def test_an_object_removed_during_the_reach_is_reported_gone(world):
    scene = table(radio="radio", events=[{"at": 1.5, "remove": "radio"}])
    assert "no radio is there" in play(Setup(Pick(object="radio"), scene), 0, world).reason


def test_a_thing_swapped_in_during_the_reach_is_not_taken_for_the_object(world):
    spot = {"x": 0.5, "y": 0.0}
    swap = [
        {"at": 1.3, "move": "wanted", "to": {"x": 0.4, "y": 0.35}},
        {"at": 1.3, "move": "other", "to": spot},
    ]
    wanted, other = at("red_block", **spot), at("blue_block", 0.35, -0.45)
    scene = table({"lifted": "wanted"}, wanted=wanted, other=other, events=swap)
    assert play(Setup(Pick(object="red_block"), scene), 0, world).goal_met


def test_it_can_be_preempted_again_and_again(world):
    class EverLater(Timeout):
        def initialise(self):
            self.duration += 0.6
            super().initialise()

    root = Retry("again", EverLater("interrupt", Pick(object="radio"), 0.0), 10)
    assert play(Setup(root, table({"lifted": "radio"}, radio="radio")), 0, world).goal_met


def test_a_full_hand_is_not_mistaken_for_the_next_object(world):
    root = Sequence("both", True, [Pick(object="red_block"), Pick(object="blue_block")])
    result = play(Setup(root, table(red="red_block", blue="blue_block")), 0, world)
    assert result.reason == "the hand already holds something else"


def test_its_shape_does_not_depend_on_the_object():
    one, other = ([n.name for n in Pick("p", object=o).iterate()] for o in ("radio", "bin"))
    assert one == other


def test_an_object_without_a_model_is_refused_when_the_tree_is_built():
    with pytest.raises(SearchtrackError, match='did you mean "radio"'):
        Pick(object="raido")


@pytest.mark.parametrize(
    "trouble",
    [{"events": [{"at": 0, "block": 200}]}, {"camera": {"dropped_frames": 1}}],
    ids=["blocked", "dropped"],
)
def test_a_table_that_cannot_be_seen_is_not_an_empty_one(world, trouble):
    root = WhileFound(object="radio", children=[Pick(object="radio")])
    result = play(Setup(root, table(radio="radio", **trouble)), 0, world)
    assert result.reason == "the camera gave no usable frame"


def test_a_search_waits_for_a_blocked_view_to_clear(world):
    scene = table(radio=at("radio", 0.2, 0.5), events=[{"at": 0.1, "block": 8}])
    assert play(Setup(Find(object="radio"), scene), 0, world).status == "SUCCESS"


@pytest.mark.parametrize("light", [0.1, 5])
def test_colours_in_poor_light_do_not_rule_an_object_out(world, light):
    scene = table(block="red_block", camera={"light": light})
    result = play(Setup(WhileFound(object="red_block", children=[Pick()]), scene), 0, world)
    assert result.reason.startswith("cannot tell whether")


def test_the_hand_feels_the_same_weight_after_letting_go_and_picking_again(world):
    pulls, scene = [], table(radio="radio")
    for steps in ([Pick()], [Pick(), Place(at=(0.4, 0.3)), Pick()]):
        assert play(Setup(Sequence("all", True, steps), scene), 0, world).status == "SUCCESS"
        pulls.append(world.robot.read().contact[2])
    assert pulls[0] < -1 and pulls[1] == pytest.approx(pulls[0], abs=0.1)


def test_a_one_shot_forgets_the_run_before(world):
    root = OneShot("once", Pick(object="radio"), OneShotPolicy.ON_COMPLETION)
    setup = Setup(root, table({"lifted": "radio"}, radio="radio"))
    assert [play(setup, 0, world).goal_met for _ in range(2)] == [True, True]


@pytest.mark.parametrize("name, seed", [("bar_loaded", 300126), ("box_loaded", 300025)])
def test_a_load_that_leans_on_the_palm_is_not_called_lifted(world, name, seed):
    scene = table({"lifted": name}, **{name: name})
    assert not play(Setup("grab", scene), seed, world).false_success


def test_a_known_object_in_the_dark_is_not_called_unknown(world):
    result = play(Setup(Recognise(), table(thing="box_waxed", camera={"light": 0.1})), 0, world)
    assert result.reason.startswith("cannot tell which object")


@pytest.mark.parametrize("seed", [7000, 7002, 7009])
def test_the_table_is_not_taken_for_a_thing_when_the_head_is_off(world, seed):
    camera = {"depth_noise": 0.003, "calibration_error": 0.5}
    scene = table({"recognised": "radio"}, thing="radio", camera=camera)
    assert play(Setup(Recognise(), scene), seed, world).goal_met
