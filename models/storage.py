"""Learned files: versioned JSON, written so that a crash leaves the old file whole."""

import json
import os
import secrets
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import model_validator

from controllers.errors import SearchtrackError
from controllers.files import Section, read_file


class Stored(Section):
    """The top of a learned file, which says what it is."""

    KIND: ClassVar[str]
    VERSION: ClassVar[int]

    @model_validator(mode="before")
    @classmethod
    def _check_header(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "format" not in data:
            return data
        data = dict(data)
        kind, version = data.pop("format"), data.pop("version", None)
        if kind != cls.KIND:
            raise ValueError(f'its format is "{kind}", not "{cls.KIND}"')
        if type(version) not in (int, float):
            raise ValueError(f"version: should be the number {cls.VERSION}, not {version!r:.40}")
        if version not in range(1, cls.VERSION + 1):  # later ones have only added optional keys
            raise ValueError(
                f"its format version is {version!r}, and this searchtrack reads up to "
                f"{cls.VERSION}; upgrade searchtrack, or learn it again"
            )
        return data

    @classmethod
    def read(cls, path: Path) -> Self:
        def parse(text: str) -> Any:
            data = json.loads(text)
            if not isinstance(data, dict) or "format" not in data:
                raise ValueError(f'not a "{cls.KIND}" file')
            return data

        return read_file(path, cls, parse)

    def write(self, path: Path) -> None:
        fields = self.model_dump(mode="json", exclude_none=True)
        header = {"format": self.KIND, "version": self.VERSION}
        write_atomically(path, (_layout(header | fields) + "\n").encode())


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SearchtrackError(f"cannot make the folder {path}: {error.strerror}") from None


def write_atomically(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        make_folder(path.parent)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SearchtrackError(f"cannot write {path}: {error.strerror}") from None


def _layout(value: Any, indent: str = "") -> str:
    """JSON that a person can read: whatever fits on a line stays on one."""
    flat = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if len(flat) < 90 or not isinstance(value, dict | list):
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        rows = [f"{_layout(key)}: {_layout(item, inner)}" for key, item in value.items()]
    else:
        rows = [_layout(item, inner) for item in value]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}{flat[-1]}"
