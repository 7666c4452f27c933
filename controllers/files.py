"""Reading the files that users write: decoding, validation, and one wording for their errors."""

import json
import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from controllers.errors import SearchtrackError, suggest

M = TypeVar("M", bound=BaseModel)

LARGEST_FILE = 20 * 2**20  # bytes
MOST_SHOWN = 20  # problems in one error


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
                raise ValueError(f'unknown key "{key:.80}"; {suggest(key, cls.model_fields)}')
            if isinstance(value, bool) and cls.model_fields[name].annotation is not bool:
                raise ValueError(f'"{name}" cannot be {str(value).lower()}')
            _check_count(name, value, cls.model_fields[name])
            if name in folded:
                raise ValueError(f'"{name}" is given twice')
            folded[name] = value
        return folded


def _check_count(name: str, value: Any, field: FieldInfo) -> None:
    """Pydantic would first validate every entry."""
    for rule in field.metadata if isinstance(value, dict | list) else ():
        if len(value) > (most := getattr(rule, "max_length", len(value))):
            raise ValueError(f'"{name}" has {len(value):,} entries, past the limit of {most:,}')


def expanded(path: Path | str) -> Path:
    """With `~` as the home folder. `Path.expanduser` would raise on an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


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
        text = data.decode(json.detect_encoding(data))
        return validate(parse(text), model, path)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SearchtrackError(f"{path}:{line}: not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise SearchtrackError(f"{path}: nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise SearchtrackError(f"{path}: not valid TOML: {error}{_quote(text, error)}") from None
    except json.JSONDecodeError as error:
        raise SearchtrackError(f"{path}: cut short, or not valid JSON: {error}") from None
    except ValueError as error:
        raise SearchtrackError(f"{path}: {error}") from None


def validate(data: Any, model: type[M], path: Path) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = list(dict.fromkeys(map(_describe, error.errors()[:MOST_SHOWN])))
        if error.error_count() > MOST_SHOWN:
            problems.append(f"and {error.error_count() - MOST_SHOWN:,} more")
        raise SearchtrackError("\n".join(f"{path}: {p}" for p in problems)) from None


def _quote(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The line at fault, as a repr, which shows up a pasted no-break space."""
    if not (place := re.search(r"at line (\d+), column \d+\)$", str(error))):
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()
    return f", in {line[:80]!r}" + ("; write a path with /" if "\\" in line else "")


def _describe(error: ErrorDetails) -> str:
    place = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in error["loc"])
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "missing":
        cause = "is required"
    elif error["type"] in ("model_type", "dict_type"):
        cause = f"should be a table, not {error['input']!r:.40}"
    elif cause.startswith("Input "):
        cause = f"{cause.removeprefix('Input ')}, not {error['input']!r:.40}"
    return f"{place.removeprefix('.')}: {cause}" if place else cause
