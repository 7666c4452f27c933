"""URDF files as people have them, made into ones that PyBullet loads correctly."""

from __future__ import annotations

import copy
import tempfile
from pathlib import Path
from typing import Any

from lxml import etree

from controllers.errors import SearchtrackError
from controllers.files import read_bytes
from sim.bullet import Bullet, silenced

NO_INERTIA = dict.fromkeys(("ixx", "ixy", "ixz", "iyy", "iyz", "izz"), "0")


def read_urdf(path: Path) -> etree._Element:
    """The file's <robot> element, with every mesh's path made absolute."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    try:
        robot = etree.fromstring(read_bytes(path), parser)
    except etree.XMLSyntaxError as error:
        raise SearchtrackError(f"{path}:{error.lineno}: {error.msg}") from None
    if robot.tag != "robot" or robot.find("link") is None:
        raise SearchtrackError(f"{path}: not a URDF, which is a <robot> with a <link> inside")
    for element in (*robot.iterfind("link//mesh"), *robot.iterfind(".//texture")):
        name = element.get("filename", "")
        if found := _locate(name, path):
            element.set("filename", str(found))
        elif element.tag == "mesh":
            raise SearchtrackError(f'{path}:{element.sourceline}: no mesh file "{name}"')
    for inertial in robot.iterfind("link/inertial"):
        if inertial.find("inertia") is None:  # PyBullet wants one, then works out its own
            etree.SubElement(inertial, "inertia", NO_INERTIA)
    return robot


def draw_collision_shapes(robot: etree._Element) -> None:
    """Swap detailed visuals for the collision shapes, which render ten times faster."""
    for link in robot.iterfind("link"):
        for visual in link.findall("visual"):
            link.remove(visual)
        for collision in link.findall("collision"):
            visual = etree.SubElement(link, "visual")
            visual.extend(copy.deepcopy(e) for e in collision if e.tag in ("origin", "geometry"))
            material = etree.SubElement(visual, "material", name="shell")
            etree.SubElement(material, "color", rgba="0.9 0.9 0.9 1")


def load_urdf(bullet: Bullet, robot: etree._Element, source: Path, **options: Any) -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "body.urdf")
        path.write_bytes(etree.tostring(robot, encoding="utf-8"))
        try:
            with silenced():
                return int(bullet.loadURDF(str(path), **options))
        except bullet.error:
            raise SearchtrackError(
                f"{source}: PyBullet cannot load it; check its links, joints and meshes"
            ) from None


def _locate(name: str, urdf: Path) -> Path | None:
    """A `package://` path is sought from every folder above the file, with or without its name."""
    relative = Path(name.strip().replace("\\", "/").removeprefix("file://").split("://")[-1])
    folders = urdf.absolute().parents
    if "package://" in name:
        inner = Path(*relative.parts[1:])
        places = [folder / tail for tail in (relative, inner) for folder in folders]
    else:
        places = [folders[0] / relative]
    return next((place.resolve() for place in places if place.is_file()), None)
