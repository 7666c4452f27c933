"""Mapping a function over many items, in local processes or on a Dask cluster."""

import logging
import os
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from controllers.errors import SearchtrackError
from executive.evaluation.crew import Crew
from executive.evaluation.worker import Posting, Reply, decode, encode

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MOST_JOBS = max(32, 4 * CORES)
POLL = 1.0  # s between looks at a pool whose calls are all under way

log = logging.getLogger("searchtrack")


@dataclass(frozen=True)
class Outcome:
    item: Any
    value: Any  # None if there is an error
    error: str | None  # what the call raised, or how it crashed or hung
    raised: bool


class Backend(Protocol):
    """Somewhere to run calls. `submit` returns a future, which `replies` opens."""

    def room(self) -> int: ...
    def submit(self, call: Callable[[], Any]) -> Any: ...
    def replies(self, future: Any) -> list[Reply]: ...
    def close(self) -> None: ...


class Local:
    """While `fresh` is set, each call gets a process that has run no other."""

    def __init__(self, jobs: int, patience: float, preload: Sequence[str] = ()) -> None:
        self.fresh = False
        self._jobs, self._patience = jobs, patience
        self._crew = Crew(Posting(preload), ready=jobs)
        self._threads = ThreadPoolExecutor(jobs)

    def room(self) -> int:
        return 2 * self._jobs

    def submit(self, call: Callable[[], Any]) -> Any:
        return self._threads.submit(self._crew.attempt, encode(call), self._patience, self.fresh)

    def replies(self, future: Any) -> list[Reply]:
        return list(future.result())

    def close(self) -> None:
        self._crew.close()
        self._threads.shutdown(cancel_futures=True)


def spread(
    function: Callable[[Any], Any],
    items: Iterable[Any],
    jobs: int | None = None,
    scheduler: str | None = None,
    files: Iterable[Path] = (),
    patience: float = 600.0,
) -> Iterator[Outcome]:
    """Call a module-level function on each item, and yield the outcomes as they finish.

    A cluster's workers are sent `files`, and the files that those name. A call is stopped after
    `patience` seconds without a `watchdog.heartbeat()`.
    """
    items = list(items)
    processes = count_jobs(jobs, scheduler, len(items))
    backend = connect(scheduler, files, patience) if scheduler else Local(processes, patience)
    with closing(backend):
        yield from outcomes(backend, function, items)


def count_jobs(jobs: int | None, scheduler: str | None, calls: int) -> int:
    if scheduler == "":
        raise SearchtrackError("--scheduler needs an address, such as tcp://head:8786")
    if jobs is not None and scheduler:
        raise SearchtrackError("give --jobs or --scheduler, not both")
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise SearchtrackError(f"--jobs must be from 1 to {MOST_JOBS} here, not {jobs}")
    return max(1, min(jobs or CORES, calls))


def connect(
    scheduler: str,
    files: Iterable[Path],
    patience: float,
    report: Callable[[str], None] = log.warning,
) -> Backend:
    try:
        from executive.evaluation.cluster import Cluster
    except ImportError as error:
        raise SearchtrackError(
            f'--scheduler needs Dask ({error}); install searchtrack with its extra "cluster"'
        ) from None
    return Cluster(scheduler, files, patience, report)


def outcomes(
    backend: Backend,
    function: Callable[[Any], Any],
    items: Iterable[Any],
    report: Callable[[str], None] = log.warning,
) -> Iterator[Outcome]:
    """Only a few calls are submitted ahead, so that memory does not grow with their number."""
    waiting = iter(items)
    finished: SimpleQueue[Any] = SimpleQueue()
    running: dict[Any, Any] = {}
    while True:
        for item in islice(waiting, max(0, backend.room() - len(running))):
            try:
                future = backend.submit(partial(function, item))
            except (pickle.PicklingError, AttributeError, TypeError) as error:
                raise SearchtrackError(f"cannot send {item} to a worker: {error}") from None
            running[future] = item
            future.add_done_callback(finished.put)
        if not running:
            return
        try:
            future = finished.get(timeout=POLL)
        except Empty:
            continue  # a cluster may have gained workers, or lost them all
        item = running.pop(future)
        *lost, reply = backend.replies(future)
        for attempt in lost:
            report(f"{item}: {attempt.error}, so it was tried again")
        value = decode(reply.value) if reply.ending == "returned" else None
        yield Outcome(item, value, reply.error, reply.ending == "raised")
