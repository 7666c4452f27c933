"""The `--out` file: a row per episode, added as it ends, from which an evaluation resumes."""

import csv
import hashlib
import io
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from controllers.errors import SearchtrackError
from executive.evaluation.results import Episode

# The last column is never read back, so a row that reaches it has lost nothing.
COLUMNS = ("setup", *(field.name for field in fields(Episode)), "succeeded")
HEADER = ",".join(COLUMNS)
LONGEST_ROW = 2**17  # characters
FORMULA = ("=", "+", "-", "@", "\t", "'")  # how text starts that a spreadsheet would not keep

_episode = TypeAdapter(Episode)


class NotARow(ValueError):
    """Someone else's line, or one of ours that was cut short."""


class Journal:
    """CSV if the name ends in .csv, else JSON lines. `setups` gives each variant's fingerprint."""

    def __init__(self, path: Path, setups: Mapping[str, str]) -> None:
        self._path, self._setups = path, setups
        self._labels = {setup: label for label, setup in setups.items()}
        self._is_csv = path.suffix.casefold() == ".csv"
        if len(self._labels) < len(setups):
            raise SearchtrackError(f"{path}: two variants are alike, so their rows would be too")
        if path.exists() and not path.is_file():
            raise SearchtrackError(f"{path}: --out needs a file")
        name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
        with ExitStack() as stack, self._writing():
            stack.enter_context(FileLock(Path(tempfile.gettempdir(), f"{name}.lock"), timeout=0))
            self._file: IO[bytes] = stack.enter_context(path.open("a+b"))
            self.earlier = list(self._recover())
            if self._is_csv and not self._file.seek(0, os.SEEK_END):
                self._append(HEADER)
            self._held = stack.pop_all()

    def write(self, episode: Episode) -> None:
        values = (self._setups[episode.variant], *asdict(episode).values(), episode.succeeded)
        if self._is_csv:
            csv.writer(row := io.StringIO(), lineterminator="").writerow(map(_cell, values))
            self._append(row.getvalue())
        else:
            self._append(json.dumps(dict(zip(COLUMNS, values, strict=True))))

    def close(self) -> None:
        with self._writing():
            self._held.close()

    def _append(self, line: str) -> None:
        with self._writing():
            self._file.write(line.encode(errors="backslashreplace") + b"\n")
            self._file.flush()

    def _recover(self) -> Iterator[Episode]:
        """Nothing is changed until all is known to be ours, and then only a torn last line."""
        line, awaits_header = "\n", self._is_csv
        with self._path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_ROW), ""), 1):
                try:
                    if not line.strip(", \t\n"):
                        continue
                    if not awaits_header:
                        yield self._parse(line.strip())
                    elif tuple(_cells(line.casefold())) != COLUMNS:
                        raise NotARow(f"its first line should be {HEADER}")
                    awaits_header = False
                except (ValueError, csv.Error) as error:
                    cut = isinstance(error, NotARow) and not (line.endswith("\n") or file.read(1))
                    if not (cut and self._torn(line, number)):
                        raise SearchtrackError(
                            f"{self._path}:{number}: {error}. The file is left as it is; "
                            "give --out another name, or move this file away"
                        ) from None
                    torn = line.encode(errors="surrogateescape")
                    self._file.truncate(self._file.seek(-len(torn), os.SEEK_END))
                    return
        if not line.endswith("\n"):
            self._append("")

    def _torn(self, text: str, number: int) -> bool:
        """Whether this is the beginning of a line that we would have written."""
        if number > 1:
            openings = list(self._labels) if self._is_csv else ["{"]
            text = text.rstrip("\0")  # as a power cut may leave it
        elif self._is_csv:
            return HEADER.startswith(text)
        else:
            openings = [f'{{"setup": "{setup}"' for setup in self._labels]
        return any(text.startswith(start) or start.startswith(text) for start in openings)

    def _parse(self, text: str) -> Episode:
        if self._is_csv:
            cells = (cell.removeprefix("'") or None for cell in _cells(text))
            row = dict(zip((*COLUMNS, "more"), cells, strict=False))
        else:
            row = _json_object(text)
        if row.keys() != set(COLUMNS):
            raise NotARow("not a row that `searchtrack eval` wrote")
        if not (label := self._labels.get(str(row["setup"]))):
            raise ValueError(
                f'this row of "{row["variant"]}" comes from another setup: a different tree, '
                "scene, model, option or version of searchtrack"
            )
        try:
            return replace(_episode.validate_python(row), variant=label)
        except ValidationError as error:
            problem = error.errors()[0]
            raise ValueError(
                f"{problem['loc'][0]}: {problem['msg'].removeprefix('Input ')}"
            ) from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise SearchtrackError(f"{self._path}: another evaluation is writing it") from None
        except OSError as error:
            raise SearchtrackError(f"cannot write {self._path}: {error.strerror}") from None


def _json_object(text: str) -> dict[str, Any]:
    try:
        row = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return row if isinstance(row, dict) else {}


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], skipinitialspace=True))]


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = " ".join(value.splitlines())
    return f"'{text}" if text.startswith(FORMULA) else text
