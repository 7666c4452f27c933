import re

import numpy as np

from controllers.controller import Controller
from controllers.signals import SIGNALS
from controllers.state import State
from sim.scene import Pose

BLOCK = '[objects.it]\nsource = "red_block"\npose = { x = 0.55, y = 0.1 }\n'


def test_a_visual_controller_goes_through_all_four_states(world, stage, drive):
    senses = stage(BLOCK)
    controller = Controller(senses, SIGNALS["red"])
    states = str(controller.state)
    for pose in (Pose(x=1, y=0.8), Pose(x=0.55, y=0.1), Pose(x=0.55, y=0.04), Pose(x=1, y=0.8)):
        world.move("it", pose)
        states += drive(senses, controller, seconds=1.2, until=())
    assert re.fullmatch("X-+0+1+0+1+0+-+", states)
    assert controller.message == "no red patch in view"


def test_noise_and_dropped_frames_do_not_flip_a_converged_controller(stage, drive):
    senses = stage(f"{BLOCK}[camera]\ndepth_noise = 0.003\ndropped_frames = 0.2")
    states = drive(senses, Controller(senses, SIGNALS["shape"]), seconds=5, until=())
    assert re.fullmatch("0+1{100,}", states)


def test_a_hand_that_is_blocked_has_no_reference(stage, drive):
    senses = stage()
    controller = Controller(senses, SIGNALS["hand pose"], reference=(0.5, 0, -0.05))
    assert re.fullmatch("0+-", drive(senses, controller))
    assert controller.message.startswith("stalled")


def test_a_joint_limit_short_of_the_reference_is_no_reference(world, stage, drive):
    senses = stage()
    beyond = np.degrees(senses.body.home[:-3]) + (200, 0, 0, 0, 0, 0, 0)
    assert drive(senses, Controller(senses, SIGNALS["posture"], reference=beyond))[-1] == "-"
    assert world.referee.violations == []


def test_convergence_means_at_the_reference_and_at_rest(stage, drive):
    senses = stage()
    controller = Controller(senses, SIGNALS["hand position"], reference=(0.5, 0.2, 0.2))
    drive(senses, controller)
    assert controller.state is State.CONVERGED and controller.just_converged
    assert np.linalg.norm(senses.hand_position - (0.5, 0.2, 0.2)) < 0.002
    assert np.linalg.norm(senses.hand[1][:3] @ senses.velocities) < 0.02
