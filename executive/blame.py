"""Turning an exception in a user's code into a message that says where it came from."""

import sysconfig
import traceback
from pathlib import Path

from py_trees.behaviour import Behaviour

from controllers.errors import SearchtrackError

PACKAGES = ("controllers", "executive", "models", "sim")
_NOT_THE_USERS = (
    *(str(Path(__file__).parents[1] / package) + "/" for package in PACKAGES),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib")),
    "<",
)


def blame(error: BaseException, fallback: str = "") -> SearchtrackError:
    """The error with the user's innermost line, and the innermost node, that it passed through."""
    place, node = fallback, ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not frame.f_code.co_filename.startswith(_NOT_THE_USERS):
            place = f"{frame.f_code.co_filename}:{line}"
        owner = frame.f_locals.get("self")
        if isinstance(owner, Behaviour) and frame.f_code.co_name != "__init__":
            node = f'node "{owner.name}"'
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        place, cause = f"{error.filename}:{error.lineno}", error.msg
    if not isinstance(error, SearchtrackError):
        cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
    return SearchtrackError(": ".join(part for part in (place, node, cause) if part))
