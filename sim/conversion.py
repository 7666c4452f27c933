"""Turning a mesh file into plain OBJ files: convex pieces to collide with, and skins to draw.

PyBullet never reads a user's mesh itself, since it crashes on a damaged one.
"""

import io
import json
import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from PIL import Image
from scipy.spatial import ConvexHull, KDTree, QhullError
from trimesh import Trimesh

from controllers.errors import SearchtrackError
from controllers.geometry import Array

MOST_TRIANGLES, MOST_PARTS = 1_000_000, 1000
FARTHEST = 1e7  # file units from the origin
FULL = 0.9  # share of its hull's volume that a mesh must fill, to count as convex
HOLLOW = 0.04  # or else, the share of its size by which its hull may stand off it
PROBES = 2000  # points at which that is measured
PIECES, CORNERS, VOXELS = 32, 32, 200_000  # of a decomposition, of each piece, and of its grid
HULL_CORNERS = 200  # beyond which a hull is thinned
FEW_TRIANGLES = 1000  # up to which a skin is left as it is
LARGEST_TEXTURE = 1024  # pixels a side
# Not all that Pillow reads: it would hand PostScript, which is a program, to Ghostscript.
TEXTURES = ("PNG", "JPEG", "BMP", "TGA", "TIFF", "GIF", "WEBP", "PPM", "DDS")
FACET = 50  # bytes of a binary STL's triangle
NOT_A_VERTEX = re.compile(rb"^v(?!( [-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?){3,}$) .*", re.M | re.I)
SHADES = 16  # per channel, in the palette that stands in for colours at vertices

logging.getLogger("trimesh").addHandler(logging.NullHandler())


def load(path: Path, files: Mapping[str, bytes]) -> list[Trimesh]:
    """The parts of a mesh. `files` holds it and all that it may draw on."""
    kind, data = path.suffix[1:].casefold(), files[path.name]
    if kind == "obj":
        _check_counts(path, data.count(b"\nf "), data.count(b"\no "))  # before the slow reading
        if re.fullmatch(rb"f( \S+){0,2} ?|f .*/", data.rpartition(b"\n")[2]):
            raise SearchtrackError(f"{path}: cut short in the middle of a face")
        data = _tidy(data)
    elif kind == "stl":
        size = 84 + FACET * int.from_bytes(data[80:84], "little")  # if binary; some are padded
        data = data[:size] if 0 <= len(data) - size < FACET else _tidy(data)
    resolver = {name: _material(path, name, files[name]) for name in files if name != path.name}
    try:
        with np.errstate(all="ignore"):
            scene = trimesh.load_scene(
                io.BytesIO(data), kind, resolver, process=False, split_objects=True
            )
            parts = [p for p in scene.dump() if isinstance(p, Trimesh) and len(p.faces)]
            triangles = [part.triangles for part in parts]
            for part in parts if kind == "dae" else []:
                part.apply_scale(trimesh.units.unit_conversion(part.units or "meters", "meters"))
    except Exception as error:  # trimesh lets out whatever its parsing met
        if kind == "obj" and (bad := NOT_A_VERTEX.search(data)):
            line, text = data.count(b"\n", 0, bad.start()) + 1, bad[0].decode()
            raise SearchtrackError(f'{path}:{line}: "{text:.60}" is not three numbers') from None
        raise SearchtrackError(f"{path}: damaged, or not a .{kind} file ({error})") from None
    if not parts:
        raise SearchtrackError(
            f"{path}: no triangles; it is empty, cut short or not a .{kind} file"
        )
    _check_counts(path, sum(map(len, triangles)), len(parts))
    if not all(t.shape[1:] == (3, 3) and (abs(t) < FARTHEST).all() for t in triangles):
        raise SearchtrackError(f"{path}: a vertex is not three numbers below {FARTHEST:g}")
    if not any(part.area > 0 for part in parts):
        raise SearchtrackError(f"{path}: its triangles have no area")
    return parts


def _check_counts(path: Path, triangles: int, parts: int) -> None:
    if triangles > MOST_TRIANGLES or parts > MOST_PARTS:
        raise SearchtrackError(
            f"{path}: past the limit of {MOST_TRIANGLES:,} triangles or {MOST_PARTS:,} parts"
        )


def _material(path: Path, name: str, data: bytes) -> bytes:
    """A material file or a texture, fit for trimesh, which opens any picture that it is given."""
    if name.lower().endswith(".mtl"):
        return b"\n" + _tidy(data)  # so that it cannot also pass for a picture
    try:
        Image.open(io.BytesIO(data), formats=TEXTURES).load()
    except Exception:  # each of Pillow's decoders has its own
        raise SearchtrackError(
            f'{path}: its texture "{name}" is damaged, huge, or not one of {", ".join(TEXTURES)}'
        ) from None
    return data


def hulls(parts: list[Trimesh], folder: Path) -> dict[str, Any]:
    """A hull for each part if the file is a set of closed ones, else one for the whole."""
    closed = [_welded([part]) for part in parts]
    if not all(part.is_watertight for part in closed):
        closed = [_welded(parts)]
    pieces = [part.vertices for part in closed]
    with np.errstate(all="ignore"):
        return _write_solid(pieces, folder) | {"convex": all(map(_convex, closed))}


def decomposition(parts: list[Trimesh], folder: Path) -> dict[str, Any]:
    pieces = trimesh.decomposition.convex_decomposition(
        _welded(parts),
        maxConvexHulls=PIECES,
        maxNumVerticesPerCH=CORNERS,
        resolution=VOXELS,
        asyncACD=False,  # the same pieces every time
    )
    corners = [piece["vertices"] for piece in pieces] or [_welded(parts).vertices]
    return _write_solid(corners, folder) | {"convex": True}


def skins(parts: list[Trimesh], folder: Path, grain: float) -> list[list[float] | None]:
    """Write each part with its texture, if any, and give each one's plain colour, if any."""
    with np.errstate(all="ignore"):
        inside_out = (whole := _welded(parts)).is_watertight and whole.volume < 0
    colours = []
    for number, part in enumerate(parts):
        image, uv, colour = _paint(part)
        vertices, faces, kept = _coarsened(part, grain)
        faces = faces + 1
        spots = (np.indices(part.faces.shape)[0] if _tinted(part) else part.faces)[kept] + 1
        text = _rows("v %.9g %.9g %.9g", vertices)
        order = [2, 1, 0] if inside_out else [0, 1, 2]
        if uv is None:
            text += _rows("f %d %d %d", faces[:, order])
        else:
            if image:
                image.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
                image.convert("RGB").save(folder / f"{number}.png", compress_level=1)
                (folder / f"{number}.mtl").write_text(f"newmtl skin\nmap_Kd {number}.png\n")
                text = f"mtllib {number}.mtl\nusemtl skin\n{text}"
            text += _rows("vt %.6f %.6f", np.nan_to_num(uv))
            text += _rows("f %d/%d %d/%d %d/%d", np.dstack([faces, spots])[:, order])
        (folder / f"{number}.obj").write_text(text)
        colours.append(colour)
    return colours


def _coarsened(part: Trimesh, grain: float) -> tuple[Array, Array, Array]:
    """Its vertices merged in each cell of a grid, the faces left, and which of its faces they are.

    The renderer skips any triangle under 1/200 of a pixel, so a fine scan would have holes, or
    vanish, in the wide view.
    """
    vertices, faces = np.asarray(part.vertices), np.asarray(part.faces)
    if len(faces) > FEW_TRIANGLES:
        cells = _groups(np.floor(vertices / grain))
        sums = [np.bincount(cells, axis) for axis in vertices.T]
        merged = np.column_stack(sums) / np.bincount(cells)[:, None]
        a, b, c = cells[faces].T
        if len(kept := np.flatnonzero((a != b) & (b != c) & (c != a))):
            return merged, cells[faces[kept]], kept
    return vertices, faces, np.arange(len(faces))


def _groups(rows: Array) -> Array:
    """A number for each row, the same for equal rows: `numpy.unique`'s, ten times sooner."""
    order = np.lexsort(rows.T)
    groups = np.zeros(len(rows), dtype=int)
    groups[order[1:]] = np.cumsum(np.diff(rows[order], axis=0).any(axis=1))
    return groups


def _tinted(part: Trimesh) -> bool:
    """Whether its vertices or faces have colours, which PyBullet does not draw."""
    return bool(part.visual and part.visual.kind in ("vertex", "face"))


def _paint(part: Trimesh) -> tuple[Image.Image | None, Array | None, list[float] | None]:
    """Its texture, its places in that for each vertex or else each face, and its plain colour."""
    visual: Any = part.visual
    if _tinted(part):
        red, green, blue = np.rint(visual.face_colors[:, :3] * ((SHADES - 1) / 255)).T
        r, g, b = np.indices((SHADES,) * 3).reshape(3, SHADES, -1) * 255 // (SHADES - 1)
        palette = Image.fromarray(np.dstack([r, g, b]).astype(np.uint8))
        across, down = (green * SHADES + blue + 0.5) / SHADES**2, (red + 0.5) / SHADES
        return palette, np.column_stack([across, 1 - down]), None
    if visual.kind != "texture":
        return None, None, None
    material = visual.material
    material = material.to_simple() if hasattr(material, "to_simple") else material
    uv = visual.uv if np.shape(visual.uv) == (len(part.vertices), 2) else None
    placeholder = material.image and material.image.size == (2, 2) and not material.image.format
    if placeholder:  # trimesh's, for a mesh that has no material
        return None, uv, None
    if material.image and uv is not None:
        return material.image, uv, None
    return None, uv, (material.diffuse[:3] / 255).tolist()


def _welded(parts: list[Trimesh]) -> Trimesh:
    corners = np.concatenate([part.triangles for part in parts]).reshape(-1, 3)
    faces = _groups(corners)
    vertices = np.empty((faces.max() + 1, 3))
    vertices[faces] = corners
    return Trimesh(vertices, faces.reshape(-1, 3), process=False)


def _convex(part: Trimesh) -> bool:
    """Whether its hull is nowhere far from it, as it would be over the mouth of a cup."""
    hull = _hull(part.vertices)
    if not part.area or (part.is_watertight and abs(part.volume) > FULL * hull.volume):
        return True
    wrapping = Trimesh(hull.points, hull.simplices, process=False)
    surface = trimesh.sample.sample_surface(part, 20 * PROBES, seed=0)[0]
    gaps, _ = KDTree(surface).query(trimesh.sample.sample_surface(wrapping, PROBES, seed=0)[0])
    return bool(np.max(gaps) <= HOLLOW * part.extents.max())


def _hull(points: Array) -> ConvexHull:
    try:
        return ConvexHull(points)
    except QhullError:  # it is flat, so give it a little thickness
        steps = np.vstack([np.zeros(3), np.eye(3)]) * 1e-3 * (np.ptp(points, axis=0).max() or 1)
        return ConvexHull((points[:, None] + steps).reshape(-1, 3), qhull_options="QJ")


def _write_solid(pieces: Sequence[Array], folder: Path) -> dict[str, Any]:
    text, written, volumes, centres = "", 0, [], []
    for number, points in enumerate(pieces):
        hull = _hull(points)
        if len(hull.vertices) > HULL_CORNERS:  # keep those that stand out most, in each direction
            corners = hull.points[hull.vertices]
            ways = trimesh.creation.icosphere(3).vertices / np.ptp(corners, axis=0)
            hull = _hull(corners[np.unique([np.argmax(corners @ way) for way in ways])])
        faces = hull.simplices.copy()
        a, b, c = hull.points[faces].transpose(1, 0, 2)
        inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
        faces[inward] = faces[inward, ::-1]
        used, renumbered = np.unique(faces, return_inverse=True)
        middle = hull.points[used].mean(axis=0)
        piece = Trimesh(hull.points[used] - middle, renumbered.reshape(-1, 3), process=False)
        text += f"o piece{number}\n" + _rows("v %.9g %.9g %.9g", hull.points[used])
        text += _rows("f %d %d %d", piece.faces + written + 1)
        written += len(used)
        volumes.append(hull.volume)
        centres.append(piece.center_mass + middle)
    (folder / "solid.obj").write_text(text)
    everything = np.concatenate(pieces)
    return {
        "volume": sum(volumes),
        "centre": np.average(centres, axis=0, weights=volumes).tolist(),
        "low": everything.min(axis=0).tolist(),
        "high": everything.max(axis=0).tolist(),
    }


def _rows(pattern: str, table: Array) -> str:
    return (f"{pattern}\n" * len(table)) % tuple(table.ravel().tolist())


def _tidy(data: bytes) -> bytes:
    """Text with the plain line ends and single spaces that trimesh expects."""
    text = data.decode(json.detect_encoding(data), errors="replace")
    lines = (re.sub(r"(^|\s)#.*", "", line) if "#" in line else line for line in text.splitlines())
    return "\n".join([" ".join(line.split()) for line in lines] + [""]).encode()
