import math

import numpy as np
import pytest

from controllers.blobs import segment
from controllers.controller import Controller
from controllers.cues import Shape
from controllers.geometry import wrap
from controllers.signals import SIGNALS

BOX = """<robot name="r"><link name="a"><visual><geometry><box size="0.14 0.05 0.04"/></geometry>
</visual><collision><geometry><box size="0.14 0.05 0.04"/></geometry></collision></link></robot>"""


def standing(source, x=0.55, y=0.0, yaw=0.0):
    pose = f"{{ x = {x}, y = {y}, yaw = {yaw} }}"
    return f'[objects."{source}"]\nsource = "{source}"\npose = {pose}\n'


@pytest.mark.parametrize(("noise", "within"), [(0.001, 0.002), (0.003, 0.003)])
def test_the_footprint_of_a_box_is_measured(stage, drive, tmp_path, noise, within):
    (tmp_path / "box.urdf").write_text(BOX)
    rng = np.random.default_rng(0)
    for seed in range(8):
        x, y, yaw = rng.uniform((0.45, -0.15, -90), (0.65, 0.15, 90))
        senses = stage(f"[camera]\ndepth_noise = {noise}\n{standing('box.urdf', x, y, yaw)}", seed)
        assert drive(senses, Controller(senses, SIGNALS["shape"]))[-1] == "1"
        feature = Shape().feature(senses.attended.blob, 0.0)
        assert (feature.x, feature.y) == pytest.approx((x, y), abs=within)
        assert abs(wrap(feature.theta - math.radians(yaw), math.pi)) < math.radians(2)
        sizes = (feature.scale, feature.breadth, feature.z)
        assert sizes == pytest.approx((0.14, 0.05, 0.04), abs=5 * noise)


@pytest.mark.parametrize("light", [0.7, 1, 1.3])
@pytest.mark.parametrize(("colour", "y"), [("red", -0.1), ("green", 0.0), ("blue", 0.1)])
def test_a_colour_is_told_from_the_others_in_any_light(stage, drive, light, colour, y):
    blocks = standing("red_block", y=-0.1) + standing("green_block") + standing("blue_block", y=0.1)
    senses = stage(f"[camera]\nlight = {light}\n{blocks}")
    assert drive(senses, Controller(senses, SIGNALS[colour]))[-1] == "1"
    assert senses.attended.blob.centre[:2] == pytest.approx((0.55, y), abs=0.004)
    assert drive(senses, Controller(senses, SIGNALS["yellow"]))[-1] == "-"


def test_motion_picks_the_moving_thing(world, stage, drive):
    senses = stage(standing("block", 0.45, -0.1) + standing("target", 0.55, 0.1) + "orbit = {}")
    drive(senses, Controller(senses, SIGNALS["motion"]), seconds=2, until=())
    seen = senses.vision.sight(SIGNALS["motion"].cue).blob.centre
    assert seen[:2] == pytest.approx(world.things["target"].centre[:2], abs=0.025)


def test_turning_the_head_or_moving_the_arm_is_not_motion(stage, drive):
    senses = stage(standing("radio"))
    motion = Controller(senses, SIGNALS["motion"])
    glance = Controller(senses, SIGNALS["gaze"], reference=(0.6, 0.15))
    wave = Controller(senses, SIGNALS["hand pose"], reference=(0.5, 0.15, 0.15))
    states = drive(senses, motion, glance, wave, seconds=2, until=())
    assert "1" not in states and set(states[15:]) == {"-"}


@pytest.mark.parametrize("robot", ["panda", "xarm6"])
def test_the_robot_does_not_take_itself_for_a_thing(stage, drive, robot):
    senses = stage(f'robot = "{robot}"\n{standing("block", 0.55, 0.15)}')
    drive(senses, Controller(senses, SIGNALS["hand pose"], reference=(0.55, -0.05, 0.03)))
    frame = senses.robot.frame(senses.body.head.wide)
    assert frame.own.mean() > 0.05
    assert [blob.centre[:2] for blob in segment(frame, 0.0)] == [
        pytest.approx((0.55, 0.15), abs=0.008)
    ]


@pytest.mark.parametrize("camera", ["", "depth_noise = 0.003", "calibration_error = 0.5"])
def test_an_empty_table_shows_nothing(stage, drive, camera):
    for seed in range(5):
        senses = stage(f"[camera]\n{camera}", seed)
        assert set(drive(senses, Controller(senses, SIGNALS["shape"]), seconds=0.5, until=())) == {
            "-"
        }
