import os
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
import trimesh
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from trimesh.visual.material import PBRMaterial

from controllers.colours import COLOURS, colour_indices
from controllers.errors import SearchtrackError
from sim import meshes

ALONE = '[objects.it]\nsource = "{}"\npose = {{ x = 0.5, y = 0 }}'
FACES = trimesh.creation.box().faces + 1
CORNERS = trimesh.creation.box((0.06, 0.05, 0.03)).vertices


def box(y=0.0, first=0, corner="{}", vertex=""):
    lines = [f"v {a:g} {b + y:g} {c:g} {vertex}".strip() for a, b, c in CORNERS]
    lines += ["f " + " ".join(corner.format(n + first) for n in face) for face in FACES]
    return "\n".join(lines) + "\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield
    meshes._made.cache_clear()


@pytest.fixture
def colours(world, scene, view):
    """The colours seen on the top of an object, left and right of its middle."""

    def look(source):
        world.reset(scene(ALONE.format(source)))
        frame = view()
        rows, columns = np.nonzero(frame.heights > 0.027)
        names = colour_indices(frame.colour[rows, columns])
        left = frame.points(rows, columns)[:, 1] > 0
        return [COLOURS[np.bincount(names[side]).argmax()] for side in (left, ~left)]

    return look


def test_each_material_keeps_its_colour_or_texture(tmp_path, colours):
    Image.new("RGB", (8, 8), (20, 200, 30)).save(tmp_path / "my skin.jpg")
    (tmp_path / "a.mtl").write_text(
        "newmtl one\nKd 0.9 0.1 0.1\nnewmtl two\nmap_Kd C:\\Models\\My Skin.JPG\n"
    )
    (tmp_path / "a.obj").write_text(
        f"mtllib a.mtl\nvt 0.5 0.5\nusemtl one\n{box(0.025, 0, '{}/1')}"
        f"usemtl two\n{box(-0.025, 8, '{}/1')}"
    )
    assert colours("a.obj") == ["red", "green"]


def test_two_textures_and_two_plain_colours(tmp_path, colours):
    Image.new("RGB", (8, 8), (20, 30, 220)).save(tmp_path / "b.png")
    Image.new("RGB", (8, 8), (230, 220, 20)).save(tmp_path / "y.png")
    for name, one, two, corner in [
        ("a", "map_Kd b.png", "map_Kd y.png", "{}/1"),
        ("b", "Kd 0.1 0.1 0.9", "Kd 0.9 0.9 0.1", "{}"),
    ]:
        (tmp_path / f"{name}.mtl").write_text(f"newmtl one\n{one}\nnewmtl two\n{two}\n")
        (tmp_path / f"{name}.obj").write_text(
            f"mtllib {name}.mtl\nvt 0.5 0.5\nusemtl one\n{box(0.025, 0, corner)}"
            f"usemtl two\n{box(-0.025, 8, corner)}"
        )
        assert colours(f"{name}.obj") == ["blue", "yellow"]


def test_colours_at_vertices_are_kept(tmp_path, colours):
    both = box(0.025, vertex="0.9 0.5 0.1") + box(-0.025, 8, vertex="0.1 0.2 0.9")
    (tmp_path / "a.obj").write_text(both)
    assert colours("a.obj") == ["orange", "blue"]


def test_a_mesh_without_colour_is_grey_even_inside_out(tmp_path, colours):
    mesh = trimesh.Trimesh(CORNERS, FACES[:, ::-1] - 1)
    mesh.export(tmp_path / "a.STL", "stl")
    (tmp_path / "a.obj").write_text("mtllib lost.mtl\nvt 0 0\nusemtl a\n" + box(corner="{}/1"))
    assert colours("a.STL") == colours("a.obj") == ["grey", "grey"]


def test_a_fine_scan_is_seen_whole_in_the_wide_view(world, scene, view, tmp_path):
    trimesh.creation.icosphere(5, radius=20).export(tmp_path / "a.stl")
    world.reset(scene(ALONE.format("a.stl") + "\nscale = 0.001\n[camera]\ndepth_noise = 0"))
    frame = view(field=world.robot.body.head.wide)
    seen = (frame.heights > 0.002) & ~frame.own
    radius = 0.02 * frame.focal / frame.depth[seen].mean()
    assert seen.sum() == pytest.approx(np.pi * radius**2, rel=0.2)


def test_a_collada_mesh_keeps_its_colour_and_unit(tmp_path, colours):
    mesh = trimesh.Trimesh(CORNERS * 100, FACES - 1)
    mesh.visual = trimesh.visual.TextureVisuals(material=PBRMaterial(baseColorFactor=[0, 200, 0]))
    unit = '<asset><unit name="centimeter" meter="0.01"/>'
    (tmp_path / "a.dae").write_text(mesh.export(file_type="dae").decode().replace("<asset>", unit))
    assert colours("a.dae") == ["green", "green"]


def test_a_missing_or_damaged_texture_is_named(tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl a\nmap_Kd skin.png")
    (tmp_path / "a.obj").write_text("mtllib a.mtl\n" + box())
    with pytest.raises(SearchtrackError, match='a.mtl: no texture file "skin.png"'):
        meshes.skins(tmp_path / "a.obj", 0.002)
    (tmp_path / "skin.png").write_text("not a picture")
    with pytest.raises(SearchtrackError, match='a.obj: its texture "skin.png" is damaged'):
        meshes.skins(tmp_path / "a.obj", 0.002)


@pytest.mark.parametrize("texture", ["skin.png", "a.mtl", "a.obj"])
def test_postscript_is_never_run(tmp_path, monkeypatch, texture):
    started = []
    monkeypatch.setattr("PIL.EpsImagePlugin.Ghostscript", lambda *_, **__: started.append(True))
    program = "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 8 8\n%%EndComments\n"
    (tmp_path / "skin.png").write_text(program)
    (tmp_path / "a.mtl").write_text(f"{program}newmtl a\nmap_Kd {texture}\n")
    (tmp_path / "a.obj").write_text(f"{program}mtllib a.mtl\nvt 0 0\nusemtl a\n{box(0, 0, '{}/1')}")
    with suppress(SearchtrackError):
        meshes.skins(tmp_path / "a.obj", 0.002)
    assert not started


def test_a_binary_stl_may_be_padded_but_not_cut(tmp_path):
    data = trimesh.Trimesh(CORNERS, FACES - 1).export(file_type="stl")
    (tmp_path / "padded.stl").write_bytes(data + b"\r\n")
    assert meshes.solid(tmp_path / "padded.stl").volume == pytest.approx(0.06 * 0.05 * 0.03)
    (tmp_path / "cut.stl").write_bytes(data[:-50])
    with pytest.raises(SearchtrackError, match="cut short"):
        meshes.solid(tmp_path / "cut.stl")


def test_a_bad_vertex_is_placed(tmp_path):
    (tmp_path / "a.obj").write_text("# a box\n" + box().replace(".", ","))
    with pytest.raises(SearchtrackError, match='a.obj:2: "v -0,03 -0,025 -0,015" is not three'):
        meshes.solid(tmp_path / "a.obj")


def test_too_many_faces_are_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(trimesh, "load_scene", None)
    (tmp_path / "a.obj").write_text(box() + "f 1 2 3\n" * 1_000_000)
    with pytest.raises(SearchtrackError, match="past the limit of 1,000,000 triangles"):
        meshes.solid(tmp_path / "a.obj")


@pytest.mark.parametrize("kind", ["obj", "stl_ascii"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.strip().encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", " \n  ").replace(" ", "\t").encode(),
    ],
)
def test_a_mesh_is_the_same_however_it_was_saved(tmp_path, kind, save):
    path = tmp_path / f"a.{kind[:3]}"
    text = box() if kind == "obj" else trimesh.Trimesh(CORNERS, FACES - 1).export(file_type=kind)
    path.write_bytes(save(text))
    assert meshes.solid(path).volume == pytest.approx(0.06 * 0.05 * 0.03)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no triangles"),
        ("version https://git-lfs.github.com/spec/v1\n", "no triangles"),
        (box() + "f 1 2 99\n", "damaged"),
        (box()[:-3], "cut short in the middle of a face"),
        (box().replace("0.03", "nan", 1), "a vertex is not three numbers"),
        ("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no area"),
    ],
)
def test_a_damaged_mesh_is_refused(tmp_path, text, cause):
    (tmp_path / "a.obj").write_text(text)
    with pytest.raises(SearchtrackError, match=f"a.obj: .*{cause}"):
        meshes.solid(tmp_path / "a.obj")


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["obj", "stl"]), st.integers(0, 700), st.integers(0, 60), st.binary(max_size=6)
)
def test_a_mangled_mesh_is_read_or_refused(tmp_path_factory, kind, start, cut, junk):
    data = box().encode() if kind == "obj" else trimesh.creation.box().export(file_type="stl")
    path = tmp_path_factory.mktemp("mesh") / f"a.{kind}"
    start %= len(data)
    path.write_bytes(data[:start] + junk + data[start + cut :])
    try:
        assert meshes.solid(path).volume > 0
        assert meshes.skins(path, 0.002)
    except SearchtrackError as error:
        assert str(error).startswith(str(path))


def test_an_edited_mesh_is_read_again(tmp_path):
    path = tmp_path / "a.obj"
    path.write_text(box())
    before = meshes.solid(path).centre
    path.write_text(box(0.5))
    assert np.subtract(meshes.solid(path).centre, before) == pytest.approx((0, 0.5, 0))


def test_processes_share_one_conversion(tmp_path):
    (tmp_path / "a.obj").write_text(box())
    code = (
        "import sys, pathlib, sim.meshes as m; made = m.solid(pathlib.Path('a.obj'));"
        "print(made.file, made.file.stat().st_size, 'trimesh' in sys.modules)"
    )
    runs = [
        subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stdout=-1, env=os.environ)
        for _ in range(3)
    ]
    answers = [run.communicate()[0].split() for run in runs]
    assert len({(file, size) for file, size, _ in answers}) == 1
    assert sorted(worked for *_, worked in answers) == [b"False", b"False", b"True"]
