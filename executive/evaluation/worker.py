"""A process that runs calls one at a time, so that a crash or a hang costs only that call.

The pools of multiprocessing and loky will not do: one death breaks them, they cannot stop a call,
and they may not start inside a Dask worker, which is a daemon.
"""

import faulthandler
import gc
import io
import os
import pickle
import re
import signal
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from typing import IO, Any, Literal

from controllers.errors import SearchtrackError

IDLE = 600.0  # s after which a worker that was forgotten leaves
GRACE = 2.0  # s that a dismissed worker gets to close its files
WARM_UP = 2  # calls
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# With -P, and a path that is only added to, a user's models.py or sim.py cannot hide ours.
START = f"import sys; sys.path += sys.argv[3:]; import {__name__} as w; w.serve(*sys.argv[1:3])"
ANSWERED = b"\0"  # whatever else comes down the pipe is a dying process's traceback


@dataclass(frozen=True)
class Reply:
    ending: Literal["returned", "raised", "hung", "died"]
    value: bytes = b""  # pickled, so that a Dask worker passes it on without importing its class
    error: str | None = None


@dataclass(frozen=True)
class Posting:
    """Where a worker starts."""

    preload: Sequence[str] = ()  # modules to import while it waits for its first call
    mirror: str = ""  # the folder that stands for the root of another machine's files
    folder: str | None = None
    path: Sequence[str] = ()  # added to the module search path


class Worker:
    def __init__(self, posting: Posting) -> None:
        arguments = [" ".join(posting.preload), posting.mirror, *sys.path, *posting.path]
        self.calls, self._mirror = 0, posting.mirror
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", START, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=posting.folder,
            env=os.environ | ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, request: bytes, patience: float) -> Reply:
        """Run a pickled function, which may take `patience` seconds between heartbeats."""
        self.calls, last_words = self.calls + 1, b""
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump((request, patience), self._requests)
            self._requests.flush()
            if (last_words := self._replies.read(1)) == ANSWERED:
                return Reply(*pickle.load(self._replies))
            last_words += self._replies.read()
        self.close()
        status = self._process.returncode
        place = _place(last_words.decode(errors="replace")).replace(self._mirror, "")
        if last_words.startswith(b"Timeout"):
            return Reply("hung", error=f"{place}hung, and was stopped")
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Reply("died", error=f"{place}the process died ({cause})")

    def kill(self) -> None:
        self._process.kill()

    def dismiss(self) -> None:
        with suppress(OSError):
            self._requests.close()

    def close(self) -> None:
        self.dismiss()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE if self.calls else 0)
        self.kill()
        self._process.wait()
        self._replies.close()


class Watchdog:
    """Ends the process with a traceback, even from inside C code, unless it hears from it."""

    def __init__(self) -> None:
        self.report: IO[bytes] | None = None
        self.patience, self._heard = 0.0, 0.0

    def allow(self, seconds: float) -> None:
        if self.report:
            faulthandler.dump_traceback_later(seconds, exit=True, file=self.report)
            self._heard = time.monotonic() if seconds == self.patience else 0.0

    def heartbeat(self, *_: Any) -> None:
        """Say that a long call is getting on. Cheap enough for every tick."""
        if time.monotonic() - self._heard > self.patience / 100:
            self.allow(self.patience)


watchdog = Watchdog()


def serve(preload: str, mirror: str) -> None:
    """The worker process's main loop."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a tree prints must reach neither the replies nor `--json` output
    sys.stdout = sys.stderr
    faulthandler.enable(replies, all_threads=False)
    watchdog.report = replies
    for module in preload.split():
        import_module(module)
    with suppress(EOFError, BrokenPipeError):
        for call in count():
            watchdog.allow(IDLE)
            request, watchdog.patience = pickle.load(requests)
            watchdog.allow(watchdog.patience)
            replies.write(ANSWERED + pickle.dumps(_answer(request, mirror)))
            replies.flush()
            # A tree is a cycle that holds images, which Python would keep for hundreds of episodes.
            gc.collect()
            if call < WARM_UP:
                gc.freeze()  # what lasts is mostly imports, which need not be searched again


def encode(value: Any, translate: Callable[[Any], Any] = lambda part: None) -> bytes:
    """Pickle a value. Where `translate` gives a stand-in for a part, `decode` gets that instead."""

    class Pickler(pickle.Pickler):
        persistent_id = staticmethod(translate)

    Pickler(stream := io.BytesIO()).dump(value)
    return stream.getvalue()


def decode(data: bytes, translate: Callable[[Any], Any] = lambda part: part) -> Any:
    class Unpickler(pickle.Unpickler):
        persistent_load = staticmethod(translate)

    return Unpickler(io.BytesIO(data)).load()


def _answer(request: bytes, mirror: str) -> tuple[str, bytes, str | None]:
    """Paths enter the mirror on the way in, and messages leave it on the way out."""

    def unmirrored(part: Any) -> str | None:
        return part.replace(mirror, "") if type(part) is str and mirror and mirror in part else None

    try:
        function = decode(request, lambda path: path[0](mirror + os.fsdecode(path[1])))
        return "returned", encode(function(), unmirrored), None
    except (Exception, SystemExit) as error:
        kind = "" if isinstance(error, SearchtrackError) else f"{type(error).__name__}: "
        return "raised", b"", f"{kind}{error}".replace(mirror, "")


def _place(dump: str) -> str:
    """The main thread's innermost line outside the installed libraries."""
    libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib"))
    frames = next((thread for thread in dump.split("\n\n") if " in serve\n" in thread), "")
    for file, line in re.findall(r'File "([^<].*)", line (\d+)', frames):
        if not file.startswith(libraries) and file != __file__:
            return f"{file.encode().decode('unicode_escape', 'replace')}:{line}: "
    return ""
