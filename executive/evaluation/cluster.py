"""A Dask cluster as a place to run calls. Each of its workers keeps a crew, as `--jobs` does."""

import logging
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, Reschedule, WorkerPlugin, get_worker

from controllers.errors import SearchtrackError
from executive.evaluation.crew import Crew
from executive.evaluation.inputs import code_digest
from executive.evaluation.luggage import Luggage
from executive.evaluation.worker import Reply, encode

CONNECT_TIMEOUT = 10  # s
CENSUS = 1.0  # s between counts of the workers
DASK_LOG = logging.getLogger("distributed.client")


class Camp(WorkerPlugin):
    """Dask hands this to every worker, and to those that join later."""

    def __init__(self, luggage: Luggage) -> None:
        self._luggage, self._code = luggage, code_digest()
        self.closed = False

    def setup(self, worker: Any) -> None:
        self._mirror = os.path.realpath(tempfile.mkdtemp(dir=worker.local_directory))
        self.crew = Crew(self._luggage.unpack(self._mirror))
        self.same_code = self._code == code_digest()
        del self._luggage

    def teardown(self, worker: Any) -> None:
        self.closed = True
        self.crew.close()
        shutil.rmtree(self._mirror, ignore_errors=True)


def attempt(name: str, request: bytes, patience: float) -> list[Reply]:
    """The task that a Dask worker runs."""
    worker = get_worker()
    camp: Any = worker.plugins.get(name)
    if not camp:  # the evaluation is over, and this task is being cancelled
        return [Reply("died", error="cancelled")]
    if not camp.same_code:
        raise SearchtrackError(f"the worker {worker.address} has another version of searchtrack")
    replies: list[Reply] = camp.crew.attempt(request, patience)
    if camp.closed:  # the worker is leaving, which is no fault of the call's
        raise Reschedule
    return replies


class Cluster:
    def __init__(
        self, address: str, files: Iterable[Path], patience: float, report: Callable[[str], None]
    ) -> None:
        self._address, self._patience, self._report = address, patience, report
        self._name = f"searchtrack-{uuid.uuid4().hex}"
        self._luggage = Luggage.pack(files)
        self._threads, self._counted, self._staffed = 1, 0.0, time.monotonic()
        with self._talking():
            self._client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
            DASK_LOG.addFilter(_no_traceback)
            try:
                self._client.subscribe_topic("all", self._hear)
                self._client.register_plugin(Camp(self._luggage), name=self._name)
            except BaseException:
                self.close()
                raise

    def room(self) -> int:
        now = time.monotonic()
        if now - self._counted > CENSUS:
            with self._talking():
                threads = sum(self._client.nthreads().values())
            if self._threads and not threads:
                self._report(f"{self._address} has no workers; waiting {self._patience:g} s")
            self._threads, self._counted = threads, now
        if self._threads:
            self._staffed = now
        elif now - self._staffed > self._patience:
            raise SearchtrackError(f"{self._address}: no workers; start some with `dask worker`")
        return 2 * max(1, self._threads)

    def submit(self, call: Callable[[], Any]) -> Any:
        request = encode(call, self._luggage.stand_in)
        with self._talking():
            key = f"searchtrack-{uuid.uuid4().hex}"
            return self._client.submit(attempt, self._name, request, self._patience, key=key)

    def replies(self, future: Any) -> list[Reply]:
        with self._talking():
            try:
                return list(future.result(timeout=self._patience))
            except KilledWorker as error:
                return [
                    Reply("died", error=f"{error.allowed_failures + 1} Dask workers died on it")
                ]
            finally:
                future.release()

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be what went wrong
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)
        self._client.close(timeout=CONNECT_TIMEOUT)
        DASK_LOG.removeFilter(_no_traceback)

    def _hear(self, event: tuple[float, Any]) -> None:
        news = event[1]
        if isinstance(news, dict) and news.get("action") == "remove-worker":
            self._report(f"the Dask worker {news['worker']} is gone; others take its work")

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except SearchtrackError:
            raise
        except (Exception, CancelledError) as error:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise SearchtrackError(f"the Dask cluster at {self._address}: {cause}") from None


def _no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs one when its scheduler goes, which we report in a line."""
    return not record.exc_info
