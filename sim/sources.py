"""Finding the robots and objects that a file names: bundled ones, or paths."""

from pathlib import Path

import pybullet_data

from controllers.errors import SearchtrackError, choose

ASSETS = Path(__file__).parent / "assets"


def bundled(kind: str) -> dict[str, Path]:
    """The bundled "robot" or "object" files, by name."""
    return {path.stem: path for path in sorted((ASSETS / f"{kind}s").iterdir())}


def locate(source: str, folder: Path, kind: str) -> Path:
    """A bundled name's file, or a path taken from `folder` or from "pybullet_data/"."""
    path = Path(source.strip().replace("\\", "/")).expanduser()
    if not path.suffix:
        return choose(source, bundled(kind), f"bundled {kind}")
    if path.parts[0] == "pybullet_data":
        folder = Path(pybullet_data.getDataPath()).parent
    if not (folder / path).is_file():
        raise SearchtrackError(f'no {kind} file "{folder / path}"')
    return folder / path
