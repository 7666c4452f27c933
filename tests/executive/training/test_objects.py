import math

import numpy as np
import pytest

from controllers.cues import ASPECTS
from controllers.grasps import opening_for
from executive import Executive, Find, Library, Pick, Recognise
from executive.episode import Setup, play
from executive.training.assignments import Assignment, learn_object
from models.grasping import Situation, grasp_posterior
from models.objects import carry_over
from sim.scene import Scene


def learn(folder, source, name, scale=1.0):
    model = learn_object(Assignment(source, name, scale))
    model.write(folder / "objects" / f"{name}.json")
    return model


@pytest.fixture(scope="module")
def hammer(ycb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return learn(folder, ycb / "hammer.urdf", "hammer"), Library(folder)


def with_hammer(ycb, **others):
    hammer = {"source": str(ycb / "hammer.urdf"), "pose": {"x": 0.5, "y": 0.0}}
    objects = {"hammer": hammer, **others}
    return Scene.model_validate({"objects": objects, "goal": {"lifted": "hammer"}})


def grasps_of(world, library, scene):
    with library.in_use():
        find = Find(object="hammer")
    executive = Executive(find, world.reset(scene).robot)
    while executive.tick().name == "RUNNING":
        pass
    senses, thing = executive.runtime.senses, find.thing
    assert set(thing.evidence) == set(ASPECTS)
    situation = Situation(senses.body.gripper, thing.blob.points, senses.points_around(thing.blob))
    return grasp_posterior(thing.belief, situation, np.random.default_rng(0)), situation


def test_a_block_beside_the_handle_takes_its_grasp_away(world, ycb, hammer):
    _, library = hammer
    (best, *_), _ = grasps_of(world, library, with_hammer(ycb))
    grasp = best.grasp.feature
    across = (grasp.scale / 2 + 0.04) * np.array([-math.sin(grasp.theta), math.cos(grasp.theta)])
    x, y = (grasp.position[:2] + across).tolist()
    block = {"source": "block", "pose": {"x": x, "y": y, "yaw": math.degrees(grasp.theta)}}
    crowded = with_hammer(ycb, block=block)

    plans, situation = grasps_of(world, library, crowded)
    assert opening_for(grasp, situation.obstacles, situation.gripper) is None
    assert plans and all(plan.hold is not best.hold for plan in plans)
    with library.in_use():
        assert play(Setup(Pick(object="hammer"), crowded), 0, world).goal_met


def test_a_grasp_carries_over_to_another_rest_unless_the_table_is_in_its_way(hammer):
    upright, flipped, *_ = {rest.object_to_rest: rest for rest in hammer[0].rests}.values()
    grasp = upright.grasps[0]
    assert carry_over(grasp, upright, flipped).width == grasp.width

    # Rolled a quarter turn about the handle, it would need a finger underneath.
    axis = np.array([math.cos(grasp.angle), math.sin(grasp.angle), 0.0])
    roll = np.outer(axis, axis) + np.cross(np.eye(3), axis)
    transform = roll @ np.array(upright.object_to_rest)
    transform[2, 3] += 0.2
    on_edge = upright.model_copy(
        update={"object_to_rest": tuple(map(tuple, transform)), "grasps": []}
    )
    assert carry_over(grasp, upright, on_edge) is None
    model = hammer[0].model_copy(update={"rests": [upright, on_edge]})
    assert model.grasps_in(on_edge) == []


def test_an_object_that_no_grasp_lifts_is_still_recognised(world, scene, tmp_path, monkeypatch):
    monkeypatch.setattr("sim.turntable.DROPS", 0)
    model = learn(tmp_path, "block", "crate", scale=3.0)
    assert not any(rest.grasps for rest in model.rests)
    table = scene('[objects.it]\nsource = "block"\nscale = 3\n[goal]\nrecognised = "crate"')
    with Library(tmp_path).in_use():
        assert play(Setup(Recognise(), table), 0, world).goal_met
        assert play(Setup(Pick(object="crate"), table), 0, world).status == "FAILURE"


def test_a_plain_cube_does_not_pass_for_a_rubiks_cube(world, ycb, scene, tmp_path, monkeypatch):
    monkeypatch.setattr("sim.turntable.DROPS", 8)
    learn(tmp_path, ycb / "rubiks_cube.urdf", "cube")
    things = [f'"{name}"\nscale = 1.45' for name in ("block", "red_block", "blue_block")]
    with Library(tmp_path).in_use():
        answers = [
            play(Setup(Recognise(), scene(f"[objects.it]\nsource = {thing}")), 0, world).recognised
            for thing in (*things, f'"{(ycb / "rubiks_cube.urdf").as_posix()}"')
        ]
    assert answers == ["unknown", "unknown", "unknown", "cube"]
