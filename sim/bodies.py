"""A robot's URDF, or an object's URDF or bare mesh, made into a body that PyBullet gets right."""

from __future__ import annotations

import copy
import math
from itertools import product
from pathlib import Path

import numpy as np
from lxml import etree

from controllers.errors import SearchtrackError
from controllers.geometry import Array, length
from sim import meshes
from sim.bullet import pybullet, transformed
from sim.urdf import INERTIA, Element, blamed, named_file, read_urdf

SIZES = (0.003, 1.0)  # m: the least and greatest extent of an object
DENSITY = 500.0  # kg/m³, of a link whose file gives no mass
LIGHTEST = 1e-4  # kg, for a link that is only a frame
GRAIN = 0.002  # m, below which a mesh's detail is not drawn
PLAIN = (0.6, 0.6, 0.62)  # the colour of a mesh that has none
SHELL = (0.9, 0.9, 0.9)  # the robot's


def robot_body(path: Path) -> Element:
    """Its collision shapes stand in for its visuals too, since they render ten times faster."""
    robot = read_urdf(path)
    for link in robot.iterfind("link"):
        solids = {}
        for mesh in link.iterfind("collision/geometry/mesh"):
            with blamed(mesh, path):
                mesh.set("filename", str(named_file(mesh, path)))
                solids[mesh] = meshes.solid(_file(mesh))
        _weigh(link, 1.0, trusted=True)
        for mesh, solid in solids.items():
            mesh.set("filename", str(solid.file))
        for visual in link.findall("visual"):
            link.remove(visual)
        for collision in link.findall("collision"):
            _paint(_as(collision, "visual", link), SHELL)
    for material in robot.findall("material"):
        robot.remove(material)
    return robot


def object_body(path: Path, scale: float) -> Element:
    suffix = path.suffix.casefold()
    if suffix != ".urdf" and suffix not in meshes.FORMATS:
        raise SearchtrackError(
            f"{path}: an object is a .urdf or one of {', '.join(meshes.FORMATS)}"
        )
    robot = read_urdf(path) if suffix == ".urdf" else _bare(path)
    if robot.find("link/collision") is None:
        raise SearchtrackError(f"{path} has no <collision> shape, so nothing can touch it")
    for element in robot.iter("mesh", "texture"):
        with blamed(element, path):
            element.set("filename", str(named_file(element, path)))
            if element.tag == "mesh":
                found = meshes.solid(_file(element))
                extent = np.subtract(found.high, found.low) * _vector(element, "scale", 1)
                if not 0 < (size := float(abs(extent).max()) * scale) <= SIZES[1]:
                    check_size(size, _file(element))  # before the slow work on it
    for link in robot.iterfind("link"):
        with blamed(link, path):
            _weigh(link, scale, trusted=False)
        for mesh in link.iterfind("collision/geometry/mesh"):
            mesh.set("filename", str(_true_solid(mesh).file))
        if link.find("visual") is None:
            for collision in link.findall("collision"):
                _paint(_as(collision, "visual", link), PLAIN)
        else:
            for visual in link.findall("visual"):
                _dress(visual, link, path, scale)
    return robot


def check_size(size: float, path: Path) -> None:
    if not SIZES[0] <= size <= SIZES[1]:
        raise SearchtrackError(
            f"{path} is {size:.3g} m across, outside {SIZES[0]} to {SIZES[1]} m; "
            "set the scale key (scale = 0.001 for a mesh in millimetres)"
        )


def _bare(path: Path) -> Element:
    robot = etree.Element("robot", name="body")
    link = etree.SubElement(robot, "link", name="body")
    for role in ("visual", "collision"):
        geometry = etree.SubElement(etree.SubElement(link, role), "geometry")
        etree.SubElement(geometry, "mesh", filename=str(path.absolute()))
    return robot


def _true_solid(mesh: Element) -> meshes.Solid:
    """PyBullet would collide with a concave mesh's hull."""
    hulls = meshes.solid(_file(mesh))
    return hulls if hulls.convex else meshes.solid(_file(mesh), decomposed=True)


def _dress(visual: Element, link: Element, path: Path, scale: float) -> None:
    """Give a mesh a visual for each of its materials, since PyBullet would draw only the first."""
    if (mesh := visual.find("geometry/mesh")) is None:
        return
    with blamed(mesh, path):
        skins = meshes.skins(_file(mesh), GRAIN / scale / abs(_vector(mesh, "scale", 1)).max())
    link.remove(visual)
    for skin in skins:
        mesh.set("filename", str(skin.file))
        part = _as(visual, "visual", link)
        if part.find("material") is None or len(skins) > 1:
            textured = skin.file.with_suffix(".png").exists()
            _paint(part, skin.colour or ((1, 1, 1) if textured else PLAIN))


def _weigh(link: Element, scale: float, trusted: bool) -> None:
    """Supply a mass that is missing, and a centre of mass that was left outside the body."""
    inertial = link.find("inertial")
    if inertial is not None and trusted:
        return
    shapes = [_measure(collision, trusted) for collision in link.iterfind("collision")]
    volume = sum(volume for volume, _, _ in shapes)
    if inertial is None:
        inertial = etree.SubElement(link, "inertial")
        etree.SubElement(inertial, "mass", value=str(max(LIGHTEST, DENSITY * volume * scale**3)))
        etree.SubElement(inertial, "inertia", dict.fromkeys(INERTIA, "0"))
    elif (given := _vector(inertial.find("origin"), "xyz")).any():
        if shapes and min(length(given - middle) for _, middle, _ in shapes) * scale > SIZES[1]:
            raise SearchtrackError(f"its <inertial> origin is over {SIZES[1]:g} m from its shapes")
        return
    elif volume and _surround_origin(np.concatenate([corners for _, _, corners in shapes])):
        return
    if volume:
        centre = sum(part * middle for part, middle, _ in shapes) / volume
        etree.strip_elements(inertial, "origin")
        etree.SubElement(inertial, "origin", xyz=" ".join(map(str, np.ravel(centre))))


def _surround_origin(points: Array) -> bool:
    return bool((points.min(axis=0) <= 0).all() and (points.max(axis=0) >= 0).all())


def _measure(collision: Element, as_hull: bool) -> tuple[float, Array, Array]:
    """A shape's volume, its centre, and the corners of a box round it, in its link's frame."""
    shape = collision.findall("geometry/*")[0]
    centre = np.zeros(3)
    if shape.tag == "mesh":
        solid = meshes.solid(_file(shape)) if as_hull else _true_solid(shape)
        scale = _vector(shape, "scale", 1)
        volume, centre = solid.volume * abs(scale.prod()), scale * solid.centre
        corners = scale * solid.corners
    else:
        width = 2 * float(shape.get("radius", 0))
        height = float(shape.get("length", width)) + width * (shape.tag == "capsule")
        sides = _vector(shape, "size") if shape.tag == "box" else np.array([width, width, height])
        volume = sides.prod() * {"box": 1, "sphere": math.pi / 6}.get(shape.tag, math.pi / 4)
        corners = sides * list(product((-0.5, 0.5), repeat=3))
    origin = collision.find("origin")
    pose = (
        _vector(origin, "xyz").tolist(),
        pybullet.getQuaternionFromEuler(_vector(origin, "rpy").tolist()),
    )
    return float(volume), transformed(centre, *pose), transformed(corners, *pose)


def _as(element: Element, tag: str, link: Element) -> Element:
    """Add a copy of a visual or a collision to a link."""
    twin = copy.deepcopy(element)
    twin.tag = tag
    link.append(twin)
    return twin


def _paint(visual: Element, colour: tuple[float, ...]) -> None:
    etree.strip_elements(visual, "material")
    rgba = " ".join(map(str, (*colour, 1)))
    etree.SubElement(etree.SubElement(visual, "material", name=rgba), "color", rgba=rgba)


def _file(mesh: Element) -> Path:
    return Path(mesh.get("filename", ""))


def _vector(element: Element | None, key: str, default: float = 0.0) -> Array:
    text = None if element is None else element.get(key)
    return np.array(text.split() if text else [default] * 3, dtype=float)
