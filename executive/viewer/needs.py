"""Saying what to install, when a library of the "view" extra is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from controllers.errors import SearchtrackError


@contextmanager
def view_extra(use: str) -> Iterator[None]:
    """Import, inside this, what needs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SearchtrackError(
            f'{use} needs {error.name}, from the "view" extra; '
            'in searchtrack\'s folder, run: pip install ".[view]"'
        ) from None
