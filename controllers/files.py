"""Reading the files that users write: decoding, validation, and one wording for their errors."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from controllers.errors import SearchtrackError, suggest

M = TypeVar("M", bound=BaseModel)

LARGEST_FILE = 20 * 2**20  # bytes


class Section(BaseModel):
    """A table of a file. Its keys may be in any letter case, and an unknown one is an error."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, str_strip_whitespace=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        folded: dict[str, Any] = {}
        for key, value in data.items():
            name = key.strip().casefold()
            if name not in cls.model_fields:
                raise ValueError(f'unknown key "{key}"; {suggest(key, cls.model_fields)}')
            if isinstance(value, bool) and cls.model_fields[name].annotation is not bool:
                raise ValueError(f'"{name}" cannot be {str(value).lower()}')
            if name in folded:
                raise ValueError(f'"{name}" is given twice')
            folded[name] = value
        return folded


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise SearchtrackError(f"{path}: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise SearchtrackError(f"{path}: larger than the limit of {LARGEST_FILE >> 20} MB")
    return data


def read_file(path: Path, model: type[M], parse: Callable[[str], Any] = tomllib.loads) -> M:
    """A TOML file, or another kind given its parser, checked against a model."""
    data = read_bytes(path)
    try:
        return validate(parse(data.decode(json.detect_encoding(data))), model, path)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SearchtrackError(f"{path}:{line}: not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise SearchtrackError(f"{path}: nested too deeply") from None
    except ValueError as error:
        raise SearchtrackError(f"{path}: {error}") from None


def validate(data: Any, model: type[M], path: Path) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = dict.fromkeys(f"{path}: {_describe(e)}" for e in error.errors())
        raise SearchtrackError("\n".join(problems)) from None


def _describe(error: ErrorDetails) -> str:
    place = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in error["loc"])
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "missing":
        cause = "is required"
    elif error["type"] == "model_type":
        cause = f"should be a table, not {error['input']!r:.40}"
    elif cause.startswith("Input "):
        cause = f"{cause.removeprefix('Input ')}, not {error['input']!r:.40}"
    return f"{place.removeprefix('.')}: {cause}" if place else cause
