import gc
import subprocess
import sys

import numpy as np
import psutil
import pytest

from executive import Executive, load_tree
from sim.placement import SPACING
from sim.scene import Pose
from sim.world import ALOFT

RADIO = '[goal]\nlifted = "radio"\n[objects.radio]\nsource = "radio"\npose = { x = 0.5, y = 0 }\n'
BIN = '[objects.bin]\nsource = "bin"\npose = { x = 0.45, y = -0.35 }\n'
SCANNED = ["banana", "foam_brick", "hammer", "large_marker", "lemon", "mug", "mustard_bottle"]
SCANNED += ["rubiks_cube", "tomato_soup_can"]


def wait(world, seconds):
    for _ in range(round(seconds / world.robot.body.period)):
        world.robot.move(0 * world.robot.body.home)


@pytest.mark.parametrize("name", SCANNED)
def test_a_scanned_object_rests_still_and_the_same_for_a_seed(world, scene, ycb, name):
    for rest in ("upright", "any"):
        table = scene(f'[objects.it]\nsource = "{ycb / name}.urdf"\nrest = "{rest}"')
        thing = world.reset(table, 5).things["it"]
        position, orientation = thing.position, thing.orientation
        world.hold(2)
        assert thing.position == pytest.approx(position, abs=0.001)
        assert abs(thing.height) < 0.0005
        thing = world.reset(table, 5).things["it"]
        assert (thing.position, thing.orientation) == (position, orientation)


def test_a_seed_gives_the_same_run_in_another_process(world, scene, grab, tmp_path):
    table = scene('[objects.radio]\nsource = "radio"\nrest = "any"\n[camera]\ndropped_frames = 0.2')
    code = (
        "from executive.episode import *; from sim.world import World; world = World();"
        "play(Setup('grab', 'scene.toml'), 7, world); print(world.things['radio'].position)"
    )
    grab(table, 6)
    grab(table, 7)
    there = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert there.strip() == str(world.things["radio"].position)


def test_memory_does_not_grow_with_resets(world, scene, ycb):
    table = scene(f'[objects.it]\nsource = "{ycb}/foam_brick.urdf"')

    def memory_after(resets):
        for seed in range(resets):
            world.reset(table, seed).robot.frame(0.5)
        gc.collect()
        return psutil.Process().memory_info().rss

    before = memory_after(20)
    assert memory_after(60) - before < 60 * 100e3


def test_a_move_goes_where_asked_and_keeps_the_heading(world, scene):
    radio = world.reset(scene(RADIO)).things["radio"]
    world.move(" Radio", Pose(x=0.9, y=0.6, yaw=140))  # out of reach
    world.hold(0.3)
    assert (*radio.centre[:2], radio.yaw) == pytest.approx((0.9, 0.6, 140), abs=0.005)


@pytest.mark.parametrize("spot", [(0, 0), (0.45, -0.25), (0.45, -0.35), (50, -50)])
def test_a_move_into_something_or_off_the_table_lands_clear(world, scene, spot):
    world.reset(scene(RADIO + BIN))
    radio, box = world.things["radio"], world.things["bin"]
    pose = world.move("radio", Pose(x=spot[0], y=spot[1]))
    world.hold(0.5)
    assert radio.centre[:2] == pytest.approx((pose.x, pose.y), abs=0.003)
    assert radio.height == pytest.approx(0, abs=0.007)
    assert box.centre[:2] == pytest.approx((0.45, -0.35), abs=0.001)


def test_random_moves_land_clear_of_the_robot_and_other_objects(world, scene):
    world.reset(scene(RADIO + BIN))
    world.robot.present(np.radians([0, 35, 0, -135, 0, 170, 45, 0, 0, 0]))
    assert world.robot.hand()[0][2, 3] < 0.04
    for _ in range(100):
        world.move("radio")
        for other in (world.robot.id, world.things["bin"].id):
            assert world.things["radio"].distance_to(other, 1) >= SPACING - 1e-6


def test_an_event_waits_for_its_time(world, scene):
    event = '[[events]]\nat = 0.5\nmove = "radio"\nto = { x = 0.4, y = 0.3 }'
    radio = world.reset(scene(RADIO + event)).things["radio"]
    wait(world, 0.45)
    assert radio.centre[:2] == pytest.approx((0.5, 0), abs=0.002)
    wait(world, 0.1)
    assert radio.centre[:2] == pytest.approx((0.4, 0.3), abs=0.002)


@pytest.mark.parametrize("robot", ["panda", "xarm6"])
def test_a_lifted_object_is_knocked_out_of_the_hand(world, scene, robot):
    world.reset(scene(f'robot = "{robot}"\n{RADIO}[[events]]\nat = "lifted"\nknock = "radio"'))
    radio, executive = world.things["radio"], Executive(load_tree("grab"), world.robot)
    while radio.height < ALOFT:
        assert executive.tick().name == "RUNNING"
    world.robot.move(0 * world.robot.body.home)
    world.hold(1.5)
    assert radio.touching() == {(world.table, -1)}
    assert np.linalg.norm(radio.centre[:2] - (0.5, 0)) < 0.15


def test_a_knock_shoves_an_object_along_the_table(world, scene):
    radio = world.reset(scene(RADIO + '[[events]]\nat = 0.1\nknock = "radio"')).things["radio"]
    wait(world, 1)
    assert 0.02 < np.linalg.norm(radio.centre[:2] - (0.5, 0)) < 0.1
    assert radio.speed < 0.002


def test_a_removed_object_stays_away(world, scene, view):
    events = '[[events]]\nat = 0\nremove = "radio"\n[[events]]\nat = 0.2\nmove = "radio"'
    world.reset(scene(RADIO + events))
    assert view().heights.max() > 0.03
    wait(world, 0.5)
    assert view().heights.max() < 0.01
    assert world.things["radio"].centre[1] > 10
    assert world.referee.faults() == ["radio was taken away"]


def test_the_view_is_blocked_for_the_time_given(world, scene, view):
    world.reset(scene("[[events]]\nat = 0.2\nblock = 1"))
    blocked = []
    for _ in range(4):
        blocked.append(view().depth.max() < 0.2)
        wait(world, 0.5)
    assert blocked == [False, True, True, False]
