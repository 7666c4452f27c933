import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from controllers.errors import SearchtrackError

SCENE = """robot = "panda"
[camera]
light = 0.7
calibration_error = 0.5
[objects.radio]
source = "radio"
pose = "random"
rest = "any"
scale = 1.0
mass = 0.2
friction_factor = 0.5
[objects.bin]
source = "bin"
pose = { x = 0.3, y = -0.4, yaw = 0 }
[[events]]
at = 0.1
move = "radio"
to = { x = 0.5, y = 0.2 }
[[events]]
at = "lifted"
knock = "radio"
[goal]
inside = { radio = "bin" }
"""


def test_letter_case_and_spaces_do_not_matter(world, scene):
    def outcome(text):
        world.reset(scene(text), 3)
        for _ in range(6):
            world.robot.move(0 * world.robot.body.home)
        return world.things[next(n for n in world.things if n.lower() == "radio")].position

    assert outcome("\ufeff" + SCENE.upper().replace('= "', '= " ')) == outcome(SCENE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("light", "lihgt", 'camera: unknown key "lihgt"; did you mean "light"?'),
        ('"panda"', '"pando"', 'robot: no bundled robot "pando"; did you mean "panda"?'),
        ('source = "bin"', 'source = "a.stl"', "objects.bin.source: no object file"),
        ('source = "bin"', 'source = "scene.toml"', "an object is a .urdf or one of .obj"),
        ("mass = 0.2", "mass = nan", "objects.radio.mass: should be a finite number"),
        ("mass = 0.2", "mass = true", 'objects.radio: "mass" cannot be true'),
        ("mass = 0.2", "fixed = true", 'objects.radio: rest = "any" needs an object that can fall'),
        ("x = 0.3", "x = 3", "objects.bin.pose: (3, -0.4) is out of reach"),
        ("x = 0.5", "x = -0.5", "events[1].to: (-0.5, 0.2) is out of reach"),
        ('"random"', "{ x = 0.3, y = -0.3 }", 'objects.bin.pose: it overlaps "radio"'),
        ('"lifted"', '"soon"', 'events[2].at: should be a number of seconds or "lifted"'),
        ('knock = "radio"', "", "events[2]: needs exactly one of move, knock, remove, block"),
        ('knock = "radio"', 'knock = "radoi"', 'events[2].knock: no object "radoi"; did you'),
        ('= "bin" }', '= "box" }', 'goal.inside: no object "box"'),
        ('inside = { radio = "bin" }', "", "goal: is empty"),
        ("[goal]", "[goal", "line 22"),
        ("mass = 0.2", "mass =\xa00.2", r"line 10, column 7), in 'mass =\xa00.2'"),
        ('source = "bin"', r'source = "C:\Users\a.obj"', "write a path with /"),
        ('source = "bin"', r'source = "meshes\bowl.obj"', "write a path with /"),
    ],
)
def test_a_wrong_scene_is_refused_with_the_place_and_cause(world, scene, old, new, message):
    with pytest.raises(SearchtrackError, match=f"scene.toml: .*{re.escape(message)}"):
        world.reset(scene(SCENE.replace(old, new)))


def test_a_crowd_of_faults_gets_a_short_message(scene):
    def message(count):
        with pytest.raises(SearchtrackError) as caught:
            scene("".join(f"objects.o{n}.sourc = 'block'\n" for n in range(count)))
        return str(caught.value).split("\n")

    assert len(message(50)) == 21 and message(50)[-1].endswith("scene.toml: and 30 more")
    (line,) = message(51)
    assert line.endswith('"objects" has 51 entries, past the limit of 50')


JUNK = ["0", "-1", "1e300", "1e-300", "inf", '""', '"."', '"~x/a.b"', '"\\u0000.stl"', "[]", "{}"]
JUNK += ["true", "[1, 2]", f'"{"a" * 5000}.urdf"', "1979-05-27", "9" * 400]
VALUE = r'"[^"]*"|-?\b\d[\d.]*'
PANDA = (Path(__file__).parents[2] / "sim/assets/robots/panda.toml").read_text()


def mangled(text):
    spans = st.sampled_from([match.span() for match in re.finditer(VALUE, text)])
    return st.builds(
        lambda at, new: text[: at[0]] + new + text[at[1] :], spans, st.sampled_from(JUNK)
    )


@settings(
    max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.tuples(mangled(SCENE), st.just(PANDA)) | st.tuples(st.just(SCENE), mangled(PANDA)))
def test_a_mangled_scene_or_robot_runs_or_is_refused(world, scene, tmp_path, files):
    (tmp_path / "arm.toml").write_text(files[1])
    try:
        world.reset(scene(files[0].replace('"panda"', '"arm.toml"')))
    except SearchtrackError as error:
        assert "scene.toml: " in str(error)
    else:
        world.hold(0.1)
        assert world.robot.frame(0.5).depth.size
        assert abs(world.robot.hand()[0]).max() < 10
