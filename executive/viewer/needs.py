"""Checking, before a run, the files that it is to write and the libraries that it will need."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from controllers.errors import SearchtrackError


def check_writable(path: Path) -> None:
    try:
        target = path.resolve()
        if not target.parent.is_dir():
            raise SearchtrackError(f"{path}: no such folder")
        if target.exists() and not target.is_file():
            raise SearchtrackError(f"{path}: not a file, but a folder or a device")
        if not all(os.access(p, os.W_OK) for p in (target, target.parent) if p.exists()):
            raise SearchtrackError(f"{path}: permission denied")
    except (OSError, RuntimeError) as error:  # such as too long a name, or a loop of links
        raise SearchtrackError(f"{path}: {getattr(error, 'strerror', error)}") from None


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
