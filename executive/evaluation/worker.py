"""A process that runs calls one at a time, so that a crash or a hang costs only that call.

Neither multiprocessing nor loky may start one inside a Dask worker, which is a daemon.
"""

import faulthandler
import os
import pickle
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from controllers.errors import SearchtrackError

IDLE = 600.0  # s after which a worker that was forgotten leaves
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# -P, and a path that is only added to, keep a user's models.py or sim.py from hiding ours.
START = f"import sys; sys.path += sys.argv[1:]; from {__name__} import serve; serve()"


@dataclass(frozen=True)
class Reply:
    value: bytes = b""  # pickled, so that a Dask worker passes it on without importing its class
    error: str | None = None
    died: bool = False


class Worker:
    def __init__(self, folder: str | None = None) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, request: bytes, patience: float) -> Reply:
        """Run a pickled function, which may take `patience` seconds between heartbeats."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        last_words = b""
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump((request, patience), requests)
            requests.flush()
            if (last_words := replies.read(1)) == b"\0":
                return Reply(*pickle.load(replies))
            last_words += replies.read()
        status = self._process.wait()
        self.close()
        place = _place(last_words.decode(errors="replace"))
        if last_words.startswith(b"Timeout"):
            return Reply(error=f"{place}hung, and was stopped")
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Reply(error=f"{place}the process died ({cause})", died=True)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()


class Watchdog:
    """Ends the process with a traceback, even from inside C code, unless it is fed."""

    def __init__(self) -> None:
        self.report: IO[bytes] | None = None
        self.patience, self._fed = 0.0, 0.0

    def allow(self, seconds: float) -> None:
        if self.report:
            faulthandler.dump_traceback_later(seconds, exit=True, file=self.report)
            self._fed = time.monotonic() if seconds == self.patience else 0.0

    def heartbeat(self, *_: Any) -> None:
        """Say that a long call is getting on. Cheap enough for every tick."""
        if time.monotonic() - self._fed > self.patience / 100:
            self.allow(self.patience)


watchdog = Watchdog()


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a tree prints must reach neither the replies nor `--json` output
    sys.stdout = sys.stderr
    faulthandler.enable(replies, all_threads=False)
    watchdog.report = replies
    with suppress(EOFError, BrokenPipeError):
        while True:
            watchdog.allow(IDLE)
            request, watchdog.patience = pickle.load(requests)
            watchdog.allow(watchdog.patience)
            replies.write(b"\0" + pickle.dumps(_answer(request)))
            replies.flush()
    os._exit(0)


def _answer(request: bytes) -> tuple[bytes, str | None]:
    try:
        return pickle.dumps(pickle.loads(request)()), None
    except SearchtrackError as error:
        return b"", str(error)
    except (Exception, SystemExit) as error:
        return b"", f"{type(error).__name__}: {error}"


def _place(traceback: str) -> str:
    """The main thread's innermost line outside Python's own library."""
    main_thread = traceback.strip().split("\n\n")
    frames = next((t for t in main_thread if t.rstrip().endswith("<module>")), "")
    for file, line in re.findall(r'File "([^<].*)", line (\d+)', frames):
        if not file.startswith((sys.base_prefix + "/lib", sys.prefix + "/lib")):
            return f"{file}:{line}: "
    return ""
