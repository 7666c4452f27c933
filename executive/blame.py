"""Saying where a fault lies: in which line of a user's file, and in which node."""

import os
import re
import sysconfig
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from types import FrameType
from weakref import WeakKeyDictionary

from py_trees.behaviour import Behaviour

from controllers.errors import SearchtrackError, suggest
from executive.neighbours import PREFIX

_NOT_THE_USERS = (
    *(
        f"{Path(__file__).parents[1] / name}{os.sep}"
        for name in ("controllers", "executive", "models", "sim")
    ),
    *(f"{sysconfig.get_path(name)}{os.sep}" for name in ("stdlib", "purelib", "platlib")),
    "<",
)

PLACES: WeakKeyDictionary[Behaviour, str] = WeakKeyDictionary()  # "file:line" that made each node


@dataclass(frozen=True)
class Problem:
    place: str  # "file:line", or less where less is known
    message: str
    warning: bool = False  # the tree runs all the same

    def __str__(self) -> str:
        parts = (self.place, "warning" if self.warning else "", self.message)
        return ": ".join(filter(None, parts))


def problems_in(error: BaseException, place: str = "") -> list[Problem]:
    """An error's message has a line for each."""
    return [Problem(place, line) for line in str(error).split("\n")]


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Each problem once, by file and line."""

    def position(problem: Problem) -> tuple[bool, str, int]:
        file, _, line = problem.place.rpartition(":")
        return (False, file, int(line)) if line.isdecimal() else (True, "", 0)

    return sorted(dict.fromkeys(problems), key=position)


def near_miss(word: str, choices: Iterable[str]) -> str:
    """A suggestion only if it is likely to be right; among many names, some are always similar."""
    by_fold = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(word.casefold(), by_fold, n=1, cutoff=0.75)
    return suggest(word, [by_fold[near[0]]]) if near else ""


def place_of(node: Behaviour | None) -> str:
    """Where a node was written, or else the node that it is a part of."""
    while node and node not in PLACES:
        node = getattr(node, "parent", None)
    return PLACES[node] if node else ""


def users_line(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The first of these frames that is in a user's file, as "file:line"."""
    for frame, line in frames:
        if not frame.f_code.co_filename.startswith(_NOT_THE_USERS):
            return f"{_short(frame.f_code.co_filename)}:{line}"
    return ""


def _short(file: str) -> str:
    return file.removeprefix(f"{Path.cwd()}{os.sep}")


def cause_of(error: BaseException) -> str:
    if isinstance(error, SearchtrackError):
        return str(error)
    cause = error.msg if isinstance(error, SyntaxError) else error
    cause = re.sub(rf"{PREFIX}\w+\.", "", str(cause))  # modules, as their authors know them
    return f"{type(error).__name__}: {cause}".removesuffix(": ")


def blame(error: BaseException, fallback: str = "") -> SearchtrackError:
    """The error with the user's innermost line, and the innermost node, that it passed through."""
    frames = list(traceback.walk_tb(error.__traceback__))[::-1]
    owners = [
        frame.f_locals.get("self") for frame, _ in frames if frame.f_code.co_name != "__init__"
    ]
    node = next((o for o in owners if isinstance(o, Behaviour) and hasattr(o, "name")), None)
    place = users_line(frames) or place_of(node) or fallback
    if isinstance(error, SyntaxError) and error.filename:
        place = _short(error.filename) + (f":{error.lineno}" if error.lineno else "")
    prefix = "".join(f"{part}: " for part in (place, node and f'node "{node.name}"') if part)
    return SearchtrackError("\n".join(prefix + line for line in cause_of(error).split("\n")))
