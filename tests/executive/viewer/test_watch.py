import io
import shlex

import numpy as np
import pytest
from PIL import Image
from py_trees.behaviour import Behaviour
from py_trees.common import Access, Status
from scipy.spatial.transform import Rotation

import executive
from controllers.features import Feature
from controllers.robot import HEAD
from executive.episode import Setup
from executive.runtime import LONGEST_ACCOUNT, Decision
from executive.viewer import events
from executive.viewer.meshes import triangles
from executive.viewer.repeat import command
from executive.viewer.tap import Brief
from sim.world import World


class Script(Behaviour):
    """Runs one step a tick, each given the node, and then succeeds."""

    def __init__(self, *steps):
        super().__init__("script")
        self.steps, self.board = iter(steps), self.attach_blackboard_client()
        self.board.register_key("pile", Access.WRITE)

    def setup(self, runtime, **_):
        self.runtime = runtime

    def update(self):
        step = next(self.steps, None)
        if step:
            step(self)
        return Status.RUNNING if step else Status.SUCCESS


def test_watching_changes_nothing(grab):
    joints = []
    plain = executive.run(
        grab.tree, seed=3, observer=lambda e: joints.append(e.robot.read().positions.tolist())
    )
    assert plain == grab.result
    assert joints == [poses.joints for poses in grab.timeline.ticks[1:-1]]


@pytest.mark.parametrize("tree", ["grab", "radio"])
def test_the_states_heard_are_the_trees_on_every_tick(watch, tree):
    seen = []

    def observer(running):
        seen.append(
            sorted((node.name, executive.state_of(node)) for node in running.root.iterate())
        )

    plain, (timeline, result) = executive.run(tree, observer=observer), watch(tree)
    assert plain == result
    heard = [
        sorted((n.name, timeline.state(i, poses.time)[0]) for i, n in enumerate(timeline.nodes))
        for poses in timeline.ticks[1:-1]
    ]
    assert heard == seen
    assert {state for states in heard for _, state in states} == set("X-01")


def test_the_drawn_scene_lies_where_the_physics_has_it(grab):
    layout, poses = grab.timeline.latest(events.Layout), grab.timeline.ticks[0]
    corners = {}
    for link, pose in zip(layout.links, poses.links, strict=True):
        for mesh in (m for shape in link.shapes for m in triangles(shape, layout.meshes)):
            points = Rotation.from_quat(pose[3:]).apply(np.array(mesh.vertices)) + pose[:3]
            corners.setdefault(link.object, []).append(points)
    with World() as world:
        world.reset(Setup(grab.tree).read_scene(), 3)
        radio, (_, *arm) = np.vstack(corners["radio"]), corners[None]
        bounds = np.array([radio.min(axis=0), radio.max(axis=0)])
        assert bounds == pytest.approx(world.things["radio"].bounds(), abs=0.006)
        assert np.vstack(arm)[:, 2].min() == pytest.approx(0, abs=0.002)
        assert np.linalg.norm(np.vstack(arm) - world.robot.hand()[0][:3, 3], axis=1).min() < 0.05
        late = grab.timeline.ticks[30]
        camera = world.robot.body.head.camera_to_world(*late.joints[HEAD])
    assert Rotation.from_quat(late.camera[3:]).as_matrix() == pytest.approx(camera[:3, :3])


def test_the_tracked_feature_is_drawn_round_the_object(grab):
    pictures = [event for event in grab.events if isinstance(event, events.Picture)]
    picture = [p for p in pictures if p.targets and p.targets[0].tracked][-1]
    red, green, blue = np.array(Image.open(io.BytesIO(picture.jpeg)), float).transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 150) & (green > 130) & (blue < 60))  # the yellow knob
    corners = np.array(picture.targets[0].outline)
    knob = np.array([columns.mean(), rows.mean()])
    (x, y), (u, v) = (np.roll(corners, -1, axis=0) - corners).T, (knob - corners).T
    assert len(set(np.sign(x * v - y * u))) == 1


def test_the_search_distribution_shows_only_while_searching(grab):
    timeline = grab.timeline
    prior = timeline.latest(events.Prior, timeline.ticks[1].time)
    assert sum(share for _, _, share in prior.samples) == pytest.approx(1, abs=1e-3)
    assert prior.goal
    assert timeline.latest(events.Prior).samples == []


def test_the_blackboard_is_followed_even_when_changed_in_place(watch):
    timeline, _ = watch(
        Script(
            lambda node: node.board.set("pile", [1]),
            lambda node: node.board.pile.append(2),
            lambda node: node.board.unset("pile"),
        )
    )
    boards = [timeline.board(poses.time) for poses in timeline.ticks[:4]]
    assert boards == [{}, {"/pile": "[1]"}, {"/pile": "[1, 2]"}, {}]


def test_large_values_are_brief():
    values = [np.ones((999, 999)) / 3, np.arange(2), Feature(0.123456, 0, 0, 0, 1), "a" * 10**6]
    *said, text = map(Brief().repr, values)
    assert said == [
        "999×999 [" + "0.3333, " * 6 + "...]",
        "[0, 1]",
        "Feature(x=0.1235, y=0, z=0, theta=0, scale=1, breadth=0)",
    ]
    assert len(text) == 200


def test_a_tree_that_ran_out_of_time_is_left_showing_where(watch):
    timeline, result = watch("grab", time_limit=0.1)
    assert result.status == "FAILURE" and timeline.state(0, timeline.ticks[-1].time)[0] == "0"


def test_an_account_longer_than_the_runtime_keeps_is_heard_whole(watch):
    def chatter(node):
        for _ in range(LONGEST_ACCOUNT // 2):
            node.runtime.note("n", "1", "the same again")

    timeline, _ = watch(Script(*[chatter] * 4))
    assert len(timeline.until(events.Note, 10, 10_000)) == 2 * LONGEST_ACCOUNT


def test_odd_values_from_a_node_survive_a_recording(watch, tmp_path):
    from executive.viewer.recorder import Recorder
    from executive.viewer.recording import read

    def odd(node):
        node.feedback_message = ValueError("lone \udc80 \x1b[2J")
        information, samples = {"a": np.float32(0.5)}, np.zeros((2, 4))
        decision = Decision(0, "p", "a", "why", information, -np.inf, 0.5, {}, samples, [])
        node.runtime.decisions.append(decision)

    watch(Script(odd), listeners=[Recorder(tmp_path / "odd.mcap", print)])
    timeline = read(tmp_path / "odd.mcap")
    assert timeline.state(0, 1.0) == ("1", "lone    [2J")
    assert timeline.latest(events.Round).entropy == -np.inf
    assert timeline.decisions == [1]


def test_the_repeat_command_survives_a_shell():
    setup = Setup("-my tree.py", "a b.toml", None, {"k": "$(x) 'y'"}, 12.5, nodes=["n.py"])
    assert shlex.split(command(setup, 7)) == [
        *("searchtrack", "run", "./-my tree.py", "--scene", "a b.toml", "--nodes", "n.py"),
        *("--set", "k=$(x) 'y'", "--time-limit", "12.5", "--seed", "7"),
    ]


def test_the_repeat_command_gives_a_list_as_set_takes_it():
    words = shlex.split(command(Setup("pick", parameters={"object": ["radio", "block"]}), 0))
    assert "object=radio;block" in words
