"""A user's files, packed for machines that share no file system with theirs.

They are unpacked under a *mirror* folder that stands for the root, so relative paths hold as they
are, and absolute ones gain a prefix.
"""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from controllers.errors import SearchtrackError
from executive.evaluation.inputs import with_dependencies
from executive.evaluation.worker import Posting

HEAVIEST = 2**30  # bytes
MAY_HOLD_PATHS = (".mtl", ".py", ".toml", ".urdf", ".xml")
ABSOLUTE = re.compile(rb"""(?<=["' \t])[/~][^"'\r\n]*""")


@dataclass(frozen=True)
class Luggage:
    contents: dict[str, bytes]  # by real path
    folders: set[str]
    links: dict[str, str]  # symbolic links, and where they lead
    known: set[str]  # paths by which the user may call these files and their folders
    home: str
    working_folder: str
    search_path: list[str]

    @classmethod
    def pack(cls, files: Iterable[Path]) -> Self:
        paths = with_dependencies(files)
        real = {path.resolve() for path in paths if path.is_file()}
        if sum(path.stat().st_size for path in real) > HEAVIEST:
            raise SearchtrackError(f"the workers would need over {HEAVIEST >> 30} GB of files")
        steps = {step for path in (*paths, Path.cwd()) for step in (path, *path.parents)}
        links = {step.parent.resolve() / step.name for step in steps if step.is_symlink()}
        folders = {step.resolve() for step in steps if step.is_dir()} | {p.parent for p in real}
        known = {os.path.normpath(p) for path in (*paths, *real) for p in (path, path.parent)}
        return cls(
            {str(path): _portable(path) for path in real},
            {str(folder) for folder in folders},
            {str(link): str(link.resolve()) for link in links},
            known - {os.sep},
            str(Path.home()),
            str(Path.cwd()),
            [str(found) for entry in sys.path if (found := Path(entry).resolve()) in folders],
        )

    def unpack(self, mirror: str) -> Posting:
        def relocate(match: re.Match[bytes]) -> bytes:
            path = self._packed(os.fsdecode(match[0]))
            return os.fsencode(mirror + path) if path else match[0]

        for folder in self.folders:
            Path(mirror + folder).mkdir(parents=True, exist_ok=True)
        for path, data in self.contents.items():
            if path.casefold().endswith(MAY_HOLD_PATHS):
                data = ABSOLUTE.sub(relocate, data)
            Path(mirror + path).write_bytes(data)
        for link, target in self.links.items():
            Path(mirror + link).symlink_to(mirror + target)
        search_path = [mirror + entry for entry in self.search_path]
        return Posting((), mirror, mirror + self.working_folder, search_path)

    def stand_in(self, part: Any) -> tuple[type, bytes] | None:
        """What to send in place of an argument that is the absolute path of something packed."""
        if isinstance(part, str | Path) and (path := self._packed(str(part))):
            return type(part), os.fsencode(path)
        return None

    def _packed(self, text: str) -> str | None:
        path = self.home + text[1:] if text.startswith("~/") else text
        return path if os.path.normpath(path) in self.known else None


def _portable(path: Path) -> bytes:
    """A URDF goes with its `package://` meshes already found."""
    if path.suffix.casefold() == ".urdf":
        from lxml import etree

        from sim.urdf import read_urdf

        with suppress(SearchtrackError):
            return etree.tostring(read_urdf(path), encoding="utf-8")
    try:
        return path.read_bytes()
    except OSError as error:
        raise SearchtrackError(f"{path}: {error.strerror}") from None
