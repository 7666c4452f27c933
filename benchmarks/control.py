"""A two-priority control step on the Panda, beside pink, mink and placo.

Each library brings the hand to the same poses, with the home posture as its second priority and
within the joints' position and speed limits. A step is timed from joint angles to joint velocities,
so it includes the kinematics. The others weight their two tasks; pink and mink solve with daqp.
Ours is `Robot.hand`, the two errors and `compose`: the others judge no state, so that is left out.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pybullet_data
from lxml import etree

from controllers.nullspace import Task, compose
from controllers.robot import ARM
from sim.scene import Scene
from sim.world import World

TARGETS, STEPS = 30, 90
GAIN = 0.2  # share of the error that a step removes
POSTURE_WEIGHT = 1e-3
FRAME = "tool"

# Given a goal pose, a library returns (place, step): `place` is told the arm's angles, untimed,
# and `step` returns its velocities.
Stepper = tuple[Callable[[np.ndarray], None], Callable[[np.ndarray], np.ndarray]]


def measure() -> dict:
    with World() as world, tempfile.TemporaryDirectory() as folder:
        robot = world.reset(Scene()).robot
        urdf = _arm_urdf(Path(folder))
        libraries = {"searchtrack": _ours(robot)}
        for name, make in {"pin-pink": _pink, "mink": _mink, "placo": _placo}.items():
            libraries[f"{name} {version(name)}"] = make(urdf, robot.body)
        rng = np.random.default_rng(0)
        runs = {name: [] for name in libraries}
        for _ in range(TARGETS):  # in turn, so that a busy moment falls on all alike
            goal = _pose_at(robot, robot.body.home[ARM] + rng.uniform(-0.5, 0.5, 7))
            for name, library in libraries.items():
                runs[name].append(_converge(robot, library(goal), goal))
    figures = {}
    for name, found in runs.items():
        seconds, distances, angles = zip(*found, strict=True)
        figures[name] = {
            "step, µs": 1e6 * statistics.median(seconds),
            "times ours": statistics.median(seconds)
            / statistics.median(run[0] for run in runs["searchtrack"]),
            "worst final error, mm": 1e3 * max(distances),
            "worst final error, °": np.degrees(max(angles)),
        }
    return figures


def _converge(robot, stepper: Stepper, goal: np.ndarray) -> tuple[float, float, float]:
    """The median time of a step, and how far from the goal the hand ends."""
    (place, step), angles, seconds = stepper, robot.body.home[ARM], []
    for _ in range(STEPS):
        _present(robot, angles)
        place(angles)
        started = time.perf_counter()
        velocities = step(angles)
        seconds.append(time.perf_counter() - started)
        angles = angles + velocities * robot.body.period
    pose = _pose_at(robot, angles)
    distance = np.linalg.norm(pose[:3, 3] - goal[:3, 3])
    angle = 2 * np.arcsin(np.linalg.norm(pose[:3, :3] - goal[:3, :3]) / 8**0.5)
    return statistics.median(seconds), distance, angle


def _present(robot, angles: np.ndarray) -> None:
    positions = robot.body.home.copy()
    positions[ARM] = angles
    robot.present(positions)


def _pose_at(robot, angles: np.ndarray) -> np.ndarray:
    _present(robot, angles)
    return robot.hand()[0]


def _ours(robot) -> Callable[[np.ndarray], Stepper]:
    body = robot.body
    arm, home, gain = body.effector("arm"), body.home[ARM], GAIN / body.period
    posture, positions = np.eye(len(arm))[ARM], body.home.copy()

    def place(angles: np.ndarray) -> None:
        positions[ARM] = angles

    def towards(goal: np.ndarray) -> Stepper:
        def step(angles: np.ndarray) -> np.ndarray:
            pose, arm_jacobian = robot.hand()
            jacobian = np.zeros((6, len(arm)))
            jacobian[:, ARM] = arm_jacobian
            x, y, z = pose[:3].tolist()
            r = turn.dot(pose[:3, :3].T).tolist()
            move = gain * (gx - x[3]), gain * (gy - y[3]), gain * (gz - z[3])
            spin = r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1]
            hand = Task(jacobian, np.array(move + spin), arm, jacobian)
            rest = Task(posture, gain * (home - angles), arm, posture)
            return compose((hand, rest), positions, body)[ARM]

        (gx, gy, gz), turn = goal[:3, 3].tolist(), gain / 2 * goal[:3, :3]
        return place, step

    return towards


def _pink(urdf: Path, body) -> Callable[[np.ndarray], Stepper]:
    import pink
    import pinocchio

    model = pinocchio.buildModelFromUrdf(str(urdf))
    configuration = pink.Configuration(model, model.createData(), body.home[ARM])
    hand = pink.tasks.FrameTask(FRAME, 1.0, 1.0, gain=GAIN)
    posture = pink.tasks.PostureTask(POSTURE_WEIGHT, gain=GAIN)
    posture.set_target(body.home[ARM])

    def step(angles: np.ndarray) -> np.ndarray:
        configuration.update(angles)
        return pink.solve_ik(configuration, [hand, posture], body.period, solver="daqp")

    def towards(goal: np.ndarray) -> Stepper:
        hand.set_target(pinocchio.SE3(goal))
        return lambda angles: None, step

    return towards


def _mink(urdf: Path, body) -> Callable[[np.ndarray], Stepper]:
    import mink
    import mujoco

    model = mujoco.MjModel.from_xml_path(str(urdf))
    configuration = mink.Configuration(model)
    hand = mink.FrameTask(FRAME, "body", 1.0, 1.0, gain=GAIN)
    posture = mink.PostureTask(model, POSTURE_WEIGHT, gain=GAIN)
    posture.set_target(body.home[ARM])
    speeds = dict(zip(body.joints[ARM], body.speed[ARM], strict=True))
    limits = [mink.ConfigurationLimit(model), mink.VelocityLimit(model, speeds)]

    def step(angles: np.ndarray) -> np.ndarray:
        configuration.update(angles)
        return mink.solve_ik(configuration, [hand, posture], body.period, "daqp", limits=limits)

    def towards(goal: np.ndarray) -> Stepper:
        hand.set_target(mink.SE3.from_matrix(goal))
        return lambda angles: None, step

    return towards


def _placo(urdf: Path, body) -> Callable[[np.ndarray], Stepper]:
    import placo

    robot = placo.RobotWrapper(str(urdf), placo.Flags.ignore_collisions)
    solver = placo.KinematicsSolver(robot)
    solver.mask_fbase(True)
    solver.enable_velocity_limits(True)
    solver.dt = body.period
    hand = solver.add_frame_task(FRAME, np.eye(4))
    hand.configure("hand", "soft", 1.0, 1.0)
    posture = solver.add_joints_task()
    posture.set_joints(dict(zip(body.joints[ARM], body.home[ARM], strict=True)))
    posture.configure("posture", "soft", POSTURE_WEIGHT**2)

    def place(angles: np.ndarray) -> None:
        for name, angle in zip(body.joints[ARM], angles, strict=True):
            robot.set_joint(name, angle)

    def step(angles: np.ndarray) -> np.ndarray:
        robot.update_kinematics()
        return solver.solve(False)[-len(angles) :] / body.period

    def towards(goal: np.ndarray) -> Stepper:
        hand.T_world_frame = goal
        return place, step

    return towards


def _arm_urdf(folder: Path) -> Path:
    """The same Panda with no meshes and no fingers, and a frame between its fingertips."""
    robot = etree.parse(Path(pybullet_data.getDataPath(), "franka_panda/panda.urdf")).getroot()
    unwanted = "//visual | //collision | *[contains(@name, 'finger') or contains(@name, 'grasp')]"
    for element in robot.xpath(unwanted):
        element.getparent().remove(element)
    for xml in (
        f'<link name="{FRAME}"/>',
        f'<joint name="{FRAME}_joint" type="fixed"><origin xyz="0 0 0.112"/>'
        f'<parent link="panda_hand"/><child link="{FRAME}"/></joint>',
        '<mujoco><compiler fusestatic="false" balanceinertia="true"/></mujoco>',
    ):
        robot.append(etree.fromstring(xml))
    (path := folder / "panda.urdf").write_bytes(etree.tostring(robot))
    return path
