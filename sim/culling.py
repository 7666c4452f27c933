"""Hiding detailed meshes that are out of view, on which the renderer would spend 3 ms each."""

import os
from collections import Counter
from pathlib import Path

from controllers.geometry import Array
from sim import meshes
from sim.bullet import Bullet, transformed

DETAILED = 50_000  # bytes of mesh file, from which hiding pays


class Detail:
    """A link that is drawn as one detailed mesh."""

    def __init__(self, bullet: Bullet, shape: tuple) -> None:
        self._bullet = bullet
        self._body, self._link, _, scale, file, position, orientation, self._colour = shape[:8]
        to_centre = bullet.invertTransform(*bullet.getDynamicsInfo(self._body, self._link)[3:5])
        pose = bullet.multiplyTransforms(*to_centre, position, orientation)
        self._corners = transformed(meshes.solid(Path(os.fsdecode(file))).corners * scale, *pose)

    def in_view(self, eye: Array, sides: Array) -> bool:
        """`sides` holds the outward normals of the view's four sides, as columns."""
        if self._link < 0:
            pose = self._bullet.getBasePositionAndOrientation(self._body)
        else:
            pose = self._bullet.getLinkState(self._body, self._link, computeForwardKinematics=True)
        beyond = (transformed(self._corners, *pose[:2]) - eye) @ sides
        return bool(beyond.min(axis=0).max() <= 0)

    def show(self, visible: bool) -> None:
        colour = self._colour if visible else (0, 0, 0, 0)
        self._bullet.changeVisualShape(self._body, self._link, rgbaColor=colour)


def details(bullet: Bullet, body: int) -> list[Detail]:
    shapes = bullet.getVisualShapeData(body)
    visuals = Counter(shape[1] for shape in shapes)
    return [
        Detail(bullet, shape)
        for shape in shapes
        if shape[2] == bullet.GEOM_MESH and visuals[shape[1]] == 1
        if Path(os.fsdecode(shape[4])).stat().st_size > DETAILED
    ]
