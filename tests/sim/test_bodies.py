"""Objects as users bring them."""

import json
import subprocess
import sys

import numpy as np
import pytest
import trimesh

from controllers.errors import SearchtrackError
from sim.bodies import DENSITY

BRICK = trimesh.creation.box((0.08, 0.04, 0.03))


def link(geometry, extra=""):
    shape = f"<geometry>{geometry}</geometry>"
    return (
        f'<robot name="r">\n<link name="a">{extra}\n<visual>{shape}</visual>\n'
        f"<collision>{shape}</collision></link></robot>"
    )


def table(source, extra=""):
    return (
        f'[objects.it]\nsource = "{source}"\npose = {{ x = 0.5, y = 0.1, yaw = 30 }}\n{extra}\n'
        '[goal]\nlifted = "it"'
    )


def mass(world):
    return world.bullet.getDynamicsInfo(world.things["it"].id, -1)[0]


@pytest.mark.parametrize("folder", ["my_pkg", "my_pkg-main"])
def test_a_package_path_is_found_and_a_missing_mesh_is_named(world, scene, tmp_path, folder):
    for part in ("urdf", "meshes"):
        (tmp_path / folder / part).mkdir(parents=True)
    urdf = tmp_path / folder / "urdf/a.urdf"
    urdf.write_text(link('<mesh filename="package://my_pkg/meshes/a.stl"/>'))
    with pytest.raises(SearchtrackError, match='a.urdf:3: no mesh file "package://my_pkg/meshes/a'):
        world.reset(scene(table(urdf)))
    BRICK.export(tmp_path / folder / "meshes/a.stl")
    world.reset(scene(table(urdf)))
    assert world.things["it"].centre[2] == pytest.approx(0.015, abs=0.002)


@pytest.mark.parametrize(
    ("geometry", "volume"),
    [
        ('<box size="0.08 0.04 0.03"/>', BRICK.volume),
        ('<sphere radius="0.02"/>', 4 / 3 * np.pi * 0.02**3),
        ('<cylinder radius="0.02" length="0.05"/>', np.pi * 0.02**2 * 0.05),
        ('<mesh filename="a.stl" scale="1 2 1"/>', 2 * BRICK.volume),
    ],
)
def test_a_missing_mass_comes_from_the_volume(world, scene, tmp_path, geometry, volume):
    BRICK.export(tmp_path / "a.stl")
    (tmp_path / "a.urdf").write_text(link(geometry))
    world.reset(scene(table("a.urdf", "scale = 0.5")))
    assert mass(world) == pytest.approx(DENSITY * volume / 8, rel=1e-3)


def test_json_stays_valid_without_an_inertial(scene, tmp_path):
    (tmp_path / "a.urdf").write_text(link('<box size="0.08 0.04 0.03"/>'))
    scene(table("a.urdf"))
    command = [sys.executable, "-c", "from executive.cli.main import main; main()", "run", "grab"]
    done = subprocess.run([*command, "--scene", tmp_path / "scene.toml", "--json"], stdout=-1)
    assert json.loads(done.stdout)["goal_met"]


@pytest.mark.parametrize("source", ["bowl.stl", "bowl.urdf"])
def test_a_concave_mesh_is_grasped_by_its_rim(world, scene, grab, tmp_path, bowl, source):
    bowl.export(tmp_path / "bowl.stl")
    (tmp_path / "bowl.urdf").write_text(link('<mesh filename="bowl.stl"/>'))
    world.reset(scene(table(source)))
    floor = world.bullet.rayTest((0.5, 0.1, 0.2), (0.5, 0.1, 0))[0][3][2]
    assert floor < 0.015
    assert mass(world) < 0.4 * DENSITY * bowl.convex_hull.volume
    assert grab(scene(table(source))).goal_met


def test_a_mesh_in_millimetres_is_refused_until_scaled(world, scene, tmp_path):
    BRICK.copy().apply_scale(1000).export(tmp_path / "a.stl")
    with pytest.raises(SearchtrackError, match=r"a\.stl is 80 m across.*scale = 0\.001"):
        world.reset(scene(table("a.stl")))
    world.reset(scene(table("a.stl", "scale = 0.001")))
    assert mass(world) == pytest.approx(DENSITY * BRICK.volume, rel=1e-3)
    assert world.things["it"].centre[2] == pytest.approx(0.015, abs=0.002)


@pytest.mark.parametrize("source", ["far.obj", "far.urdf"])
def test_a_mesh_far_from_its_origin_rests_where_asked(world, scene, grab, tmp_path, source):
    BRICK.copy().apply_translation((3, -2, 5)).export(tmp_path / "far.obj")
    inertial = '<inertial><mass value="0.1"/></inertial>'
    (tmp_path / "far.urdf").write_text(link('<mesh filename="far.obj"/>', inertial))
    thing = world.reset(scene(table(source))).things["it"]
    world.hold(1)
    assert thing.centre == pytest.approx((0.5, 0.1, 0.015), abs=0.002)
    assert thing.yaw == pytest.approx(30, abs=0.5)
    assert grab(scene(table(source))).goal_met


def test_mass_and_friction_are_set_or_scaled(world, scene):
    def dynamics(extra):
        body = world.reset(scene(table("radio", extra))).things["it"].id
        rows = np.array([world.bullet.getDynamicsInfo(body, n)[:2] for n in range(-1, 3)])
        return rows[:, 0].sum(), rows[:, 1].mean()

    assert dynamics("") == pytest.approx((0.255, 0.5))
    assert dynamics("mass_factor = 2\nfriction_factor = 0.5") == pytest.approx((0.51, 0.25))
    assert dynamics("mass = 0.1\nmass_factor = 2\nfriction = 0.9") == pytest.approx((0.2, 0.9))
