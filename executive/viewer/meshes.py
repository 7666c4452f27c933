"""A layout's shapes as triangles."""

import io
from pathlib import PurePath
from typing import Any

import numpy as np
import trimesh
from trimesh.transformations import quaternion_matrix
from trimesh.visual.material import PBRMaterial

from executive.viewer.events import Shape

STAND_IN = 0.03  # m: the side of the cube that is drawn for a mesh that cannot be read


def triangles(shape: Shape, meshes: list[dict[str, bytes]]) -> list[trimesh.Trimesh]:
    """A shape in its link's frame: one mesh for each of its materials."""
    length, radius, _ = size = np.nan_to_num(np.abs(shape.size)).clip(1e-6, 1e3)
    match shape.kind:
        case "box":
            parts = [trimesh.creation.box(size)]
        case "sphere":
            parts = [trimesh.creation.icosphere(radius=length)]
        case "cylinder":
            parts = [trimesh.creation.cylinder(radius, length)]
        case "capsule":
            parts = [trimesh.creation.capsule(length, radius)]
        case "mesh":
            parts = [] if shape.mesh is None else _load(meshes[shape.mesh])
            parts = [
                part.apply_scale(size * np.where(np.less(shape.size, 0), -1, 1)) for part in parts
            ]
    x, y, z, *vector, w = np.nan_to_num(shape.pose).clip(-1e3, 1e3)
    pose = quaternion_matrix((w, *vector))
    pose[:3, 3] = x, y, z
    return [part.apply_transform(pose) for part in parts or [trimesh.creation.box([STAND_IN] * 3)]]


def textured(mesh: trimesh.Trimesh) -> bool:
    return isinstance(getattr(mesh.visual, "material", None), PBRMaterial)


def _load(files: dict[str, bytes]) -> list[trimesh.Trimesh]:
    """Its materials are sought among its own files alone, never on the disk."""
    name, data = next(iter(files.items()))
    kind = PurePath(name).suffix.casefold()[1:]
    if kind not in ("obj", "stl"):
        return []
    try:
        scene = trimesh.load_scene(io.BytesIO(data), kind, trimesh.resolvers.ZipResolver(files))
        parts: list[Any] = [part for part in scene.dump() if len(getattr(part, "faces", ()))]
        for part in parts:
            if image := getattr(getattr(part.visual, "material", None), "image", None):
                # Left to trimesh, it would be dark metal.
                matt = PBRMaterial(baseColorTexture=image.convert("RGB"), metallicFactor=0.0)
                part.visual.material = matt
        return parts
    except Exception:  # trimesh has no error of its own, and one bad mesh need not hide a run
        return []
