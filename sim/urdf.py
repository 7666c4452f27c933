"""Reading URDF files as people have them. Only what has been checked is passed to PyBullet."""

from __future__ import annotations

import copy
import math
import os
import tempfile
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from lxml import etree

from controllers.errors import SearchtrackError, spelling
from controllers.files import read_bytes
from sim.bullet import Bullet, silenced
from sim.sources import blaming

Element: TypeAlias = "etree._Element"

MOST_LINKS, MOST_SHAPES = 100, 500
LARGEST_NUMBER = 1e9
LAST_LINE = 65535  # that lxml can store
LONGEST_NAME = 250  # characters; PyBullet copies names into fixed buffers
JOINTS = ("fixed", "revolute", "continuous", "prismatic")
FRICTIONS = ("lateral_friction", "rolling_friction", "spinning_friction")
CONTACT = (*FRICTIONS, "restitution", "stiffness", "damping", "inertia_scaling")
INERTIA = ("ixx", "ixy", "ixz", "iyy", "iyz", "izz")
# The children that are read, and whether each is required. The rest mean nothing to the physics.
CHILDREN: dict[str, dict[str, bool]] = {
    "robot": {"link": True, "joint": False, "material": False},
    "link": {"inertial": False, "visual": False, "collision": False, "contact": False},
    "inertial": {"mass": True, "origin": False, "inertia": False},
    "visual": {"geometry": True, "origin": False, "material": False},
    "collision": {"geometry": True, "origin": False},
    "geometry": dict.fromkeys(("box", "sphere", "cylinder", "capsule", "mesh"), False),
    "material": {"color": False, "texture": False},
    "contact": dict.fromkeys((*CONTACT, "friction_anchor"), False),
    "joint": {"parent": True, "child": True}
    | dict.fromkeys(("origin", "axis", "limit", "dynamics"), False),
}
# The attributes that are read: how many numbers each holds (none for text), and if it is required.
ATTRIBUTES: dict[str, dict[str, tuple[int, bool]]] = {
    "link": {"name": (0, True)},
    "joint": {"name": (0, True), "type": (0, True)},
    "material": {"name": (0, False)},
    "origin": {"xyz": (3, False), "rpy": (3, False)},
    "inertia": dict.fromkeys(INERTIA, (1, False)),
    "box": {"size": (3, True)},
    "sphere": {"radius": (1, True)},
    "mesh": {"filename": (0, True), "scale": (3, False)},
    "texture": {"filename": (0, False)},
    "color": {"rgba": (4, True)},
    "axis": {"xyz": (3, True)},
    "limit": dict.fromkeys(("lower", "upper", "effort", "velocity"), (1, False)),
    "dynamics": dict.fromkeys(("damping", "friction"), (1, False)),
    **dict.fromkeys(("cylinder", "capsule"), {"radius": (1, True), "length": (1, True)}),
    **dict.fromkeys(("parent", "child"), {"link": (0, True)}),
    **dict.fromkeys(("mass", *CONTACT), {"value": (1, True)}),
}
NEVER_NEGATIVE = ("size", "radius", "length", "value", "rgba", "damping", "friction")


def read_urdf(path: Path) -> Element:
    """The file's <robot> element, checked, and cut down to what the physics uses.

    The paths of the files that it names are absolute, where they can be found.
    """
    return copy.deepcopy(_parse(read_bytes(path), path, Path.cwd()))


@lru_cache(maxsize=128)
def _parse(data: bytes, path: Path, working_folder: Path) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    # PyBullet's own examples, which many files are copied from, declare this version of XML.
    data = data.replace(b'<?xml version="0.0"', b'<?xml version="1.0"', 1)
    try:
        robot = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise SearchtrackError(f"{path}:{error.lineno}: {error.msg}") from None
    if any("xacro" in str(element.tag) for element in robot.iter()):
        raise SearchtrackError(f"{path}: holds xacro macros; expand them with the xacro command")
    if _name(robot.tag) != "robot":
        raise SearchtrackError(f"{path}: not a URDF, which is a <robot> with a <link> inside")
    links = [child for child in robot if _name(child.tag) == "link"]
    shapes = sum(_name(part.tag) in ("visual", "collision") for link in links for part in link)
    if len(links) > MOST_LINKS or shapes > MOST_SHAPES:
        raise SearchtrackError(
            f"{path}: past the limit of {MOST_LINKS} links or {MOST_SHAPES} shapes"
        )
    robot = _checked(robot, path)
    robot.set("name", "body")
    _check_tree(robot, path)
    for element in robot.iter("mesh", "texture"):
        with suppress(SearchtrackError):
            element.set("filename", str(named_file(element, path).resolve()))
    return robot


def load_urdf(bullet: Bullet, robot: Element, source: Path, **options: Any) -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "body.urdf")
        try:
            # PyBullet breaks lines that are longer than 8 kB.
            path.write_bytes(etree.tostring(robot, encoding="utf-8", pretty_print=True))
            with silenced():
                return int(bullet.loadURDF(str(path), **options))
        except OSError as error:
            raise SearchtrackError(f"cannot write {path}: {error.strerror}") from None
        except bullet.error:
            raise SearchtrackError(
                f"{source}: PyBullet cannot load it; check its links, joints and meshes"
            ) from None


def named_file(element: Element, urdf: Path) -> Path:
    """A `package://` path is sought from every folder above the URDF, with or without its name."""
    name = element.get("filename", "")
    relative = Path(name.replace("\\", "/").removeprefix("file://").split("://")[-1])
    folders = urdf.absolute().parents
    if "package://" in name:
        inner = Path(*relative.parts[1:])
        places = (folder / tail for tail in (relative, inner) for folder in folders)
    else:
        places = (folder / relative for folder in folders[:1])
    if found := next(filter(os.path.isfile, places), None):
        return found
    raise SearchtrackError(f'no {element.tag} file "{name}"')


def blamed(element: Element, path: Path) -> AbstractContextManager[None]:
    """Name an element's line in any error. One that we made up has none."""
    return blaming(f"{path}:{element.sourceline}") if element.sourceline else nullcontext()


def _name(tag: Any) -> str:
    return str(tag).rpartition("}")[2].casefold()


def _checked(given: Element, path: Path) -> Element:
    element = etree.Element(tag := _name(given.tag))
    element.sourceline = min(given.sourceline, LAST_LINE)  # type: ignore[call-overload]
    known = CHILDREN.get(tag, {})
    element.extend([_checked(child, path) for child in given if _name(child.tag) in known])
    texts = {_name(key): str(text).strip() for key, text in given.items()}
    with blamed(given, path):
        for key, (count, required) in ATTRIBUTES.get(tag, {}).items():
            if text := texts.get(key):
                if key == "name" and len(text) > LONGEST_NAME:
                    raise SearchtrackError(f"a name is longer than {LONGEST_NAME} characters")
                element.set(key, _numbers(text, count, tag, key) if count else text)
            elif required:
                raise SearchtrackError(f'<{tag}> needs a "{key}" attribute')
        for child, required in known.items():
            if required and element.find(child) is None:
                raise SearchtrackError(f"<{tag}> needs a <{child}> inside")
        if tag == "geometry" and len(element) != 1:
            raise SearchtrackError(f"<geometry> needs exactly one of {', '.join(known)}")
        if tag == "joint":
            element.set("type", kind := spelling(texts["type"], JOINTS, "supported joint type"))
            if kind in ("revolute", "prismatic") and element.find("limit") is None:
                raise SearchtrackError(f"a {kind} <joint> needs a <limit> inside")
        if tag == "axis" and not any(map(float, element.attrib["xyz"].split())):
            element.set("xyz", "1 0 0")  # as exporters write for a fixed joint
    # PyBullet insists on these, though it has no use for them.
    if tag == "material":
        element[:] = [child for child in element if child.attrib]  # an empty <texture> means none
        element.set("name", element.get("name", f"line {given.sourceline}"))
    if tag in ("inertia", "dynamics"):
        element.attrib.update({key: element.get(key, "0") for key in ATTRIBUTES[tag]})
    if tag == "inertial" and element.find("inertia") is None:
        etree.SubElement(element, "inertia", dict.fromkeys(INERTIA, "0"))
    return element


def _numbers(text: str, count: int, tag: str, key: str) -> str:
    try:
        values = [float(word) for word in text.split()]
    except ValueError:
        values = []
    if key == "scale" and len(values) == 1:
        values *= 3
    least = 0 if key in NEVER_NEGATIVE else -LARGEST_NUMBER
    if tag == "limit":  # a huge limit is a way of saying that there is none
        values = [math.copysign(min(abs(value), LARGEST_NUMBER), value) for value in values]
    if len(values) != count or not all(least <= value <= LARGEST_NUMBER for value in values):
        wanted = "a number" if count == 1 else f"{count} numbers, with spaces between,"
        raise SearchtrackError(
            f"<{tag}> {key} should be {wanted} from {least:g} to {LARGEST_NUMBER:g}, "
            f'not "{text:.40}"'
        )
    return " ".join(map(repr, values))


def _check_tree(robot: Element, path: Path) -> None:
    names: dict[str, set[str]] = {"link": set(), "joint": set()}
    for element in robot.iterchildren("link", "joint"):
        if (name := element.get("name", "")) in names[element.tag]:
            raise SearchtrackError(f'{path}:{element.sourceline}: a second {element.tag} "{name}"')
        names[element.tag].add(name)
    parents: dict[str, str] = {}
    for joint in robot.iterfind("joint"):
        with blamed(joint, path):
            ends = [joint.findall(end)[0] for end in ("parent", "child")]
            parent, child = (spelling(end.get("link", ""), names["link"], "link") for end in ends)
            ends[0].set("link", parent)
            ends[1].set("link", child)
            above = parent
            while above in parents:
                above = parents[above]
            if child in parents or above == child:
                raise SearchtrackError(f'this joint closes a loop through "{child}"')
            parents[child] = parent
    if len(roots := sorted(names["link"] - parents.keys())) > 1:
        raise SearchtrackError(f'{path}: no joints connect the links "{roots[0]}" and "{roots[1]}"')
