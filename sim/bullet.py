"""PyBullet, one client at a time, and kept from writing on the terminal."""

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from controllers.errors import SearchtrackError
from controllers.geometry import Array

_C_LIBRARY = ctypes.CDLL("ucrtbase" if os.name == "nt" else None)


@contextmanager
def silenced() -> Iterator[None]:
    """Discard what C code prints. PyBullet's warnings would otherwise corrupt `--json` output."""
    saved = [os.dup(stream) for stream in (1, 2)]
    with Path(os.devnull).open("w") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    try:
        yield
    finally:
        _C_LIBRARY.fflush(None)
        for stream, original in zip((1, 2), saved, strict=True):
            os.dup2(original, stream)
            os.close(original)


with silenced():
    import pybullet


def transformed(points: Array, position: Sequence[float], quaternion: Sequence[float]) -> Array:
    """Points that are given in a frame at this pose, in the frame that the pose is given in."""
    turn = np.array(pybullet.getMatrixFromQuaternion(quaternion)).reshape(3, 3)
    return points @ turn.T + np.array(position)


class Bullet:
    """The `pybullet` module with its functions bound to one physics client."""

    def __init__(self, gui: bool = False) -> None:
        needs_display = gui and os.name == "posix" and os.uname().sysname == "Linux"
        if needs_display and not os.environ.get("DISPLAY"):
            raise SearchtrackError("--gui needs a display, and DISPLAY is not set")
        self._gui = gui
        with silenced():
            self._client = pybullet.connect(pybullet.GUI if gui else pybullet.DIRECT)

    def __getattr__(self, name: str) -> Any:
        member = getattr(pybullet, name)
        if callable(member) and name != "error":
            member = partial(member, physicsClientId=self._client)
            if self._gui:
                member = partial(self._unless_closed, member)
        setattr(self, name, member)
        return member

    def _unless_closed(self, call: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """Closing the window takes the physics with it, and means the same as Ctrl-C."""
        try:
            return call(*arguments, **options)
        except pybullet.error:
            if pybullet.isConnected(self._client):
                raise
            raise KeyboardInterrupt from None

    def close(self) -> None:
        if self.isConnected():
            with silenced():
                self.disconnect()
