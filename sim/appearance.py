"""What a world looks like, for drawing it elsewhere. A pose is x, y, z, qx, qy, qz, qw."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.world import World

# The files that a mesh file, or its material file, draws on.
REFERENCES = {
    ".obj": rb"mtllib[ \t]+(.+\.(?i:mtl))",
    ".mtl": rb"map_Kd[ \t]+(.+\.(?i:png|jpe?g))",
}


@dataclass(frozen=True)
class Visual:
    kind: str  # box, sphere, cylinder, capsule or mesh
    size: tuple[float, ...]  # sides; radius; length and radius; or a mesh's scale
    pose: tuple[float, ...]  # in its link
    colour: tuple[float, ...]
    files: dict[str, bytes]  # a mesh, then its materials and textures


class Appearance:
    """The links that can be seen. Asking changes nothing in the physics."""

    def __init__(self, world: World) -> None:
        bullet = self._bullet = world.bullet
        self._kinds = {
            bullet.GEOM_BOX: "box",
            bullet.GEOM_SPHERE: "sphere",
            bullet.GEOM_CYLINDER: "cylinder",
            bullet.GEOM_CAPSULE: "capsule",
            bullet.GEOM_MESH: "mesh",
        }
        owners: dict[int, str | None] = {world.table: None, world.robot.id: None}
        owners |= {thing.id: name for name, thing in world.things.items()}
        self._bodies: dict[int, list[int]] = {}  # the links of each, other than its base
        # Each link's object, or None for the table and the robot, and its visuals.
        self.links: list[tuple[str | None, list[Visual]]] = []
        for body, owner in owners.items():
            visuals: dict[int, list[Visual]] = {-1: []}
            for shape in bullet.getVisualShapeData(body):
                if shape[2] in self._kinds:
                    visuals.setdefault(shape[1], []).append(self._visual(*shape[:8]))
            self._bodies[body] = list(visuals)[1:]
            self.links += [(owner, found) for found in visuals.values()]

    def poses(self) -> list[float]:
        """Of each link's centre of mass, end to end. A body's base precedes its other links."""
        numbers: list[float] = []
        for body, links in self._bodies.items():
            states = [self._bullet.getBasePositionAndOrientation(body)]
            states += self._bullet.getLinkStates(body, links) if links else ()
            for state in states:
                numbers += state[0] + state[1]
        return numbers

    def _visual(self, body: int, link: int, kind: int, *shape: Any) -> Visual:
        bullet, (size, file, position, orientation, colour) = self._bullet, shape
        link_in_centre = bullet.invertTransform(*bullet.getDynamicsInfo(body, link)[3:5])
        position, orientation = bullet.multiplyTransforms(*link_in_centre, position, orientation)
        path = Path(os.fsdecode(file))
        files = _gather(path.name, path.parent) if kind == bullet.GEOM_MESH else {}
        return Visual(self._kinds[kind], size, position + orientation, colour, files)


def _gather(name: str, folder: Path) -> dict[str, bytes]:
    path = folder / name
    if not path.is_file():
        return {}
    files = {name: path.read_bytes()}
    if pattern := REFERENCES.get(path.suffix.casefold()):
        for other in dict.fromkeys(re.findall(pattern, files[name])):
            files |= _gather(os.fsdecode(other), folder)
    return files
