"""Mapping a function over many items, in local processes."""

import os
import pickle
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from executive.evaluation.worker import Worker


@dataclass(frozen=True)
class Outcome:
    item: Any
    value: Any
    error: str | None


def spread(
    function: Callable[[Any], Any],
    items: Iterable[Any],
    jobs: int | None = None,
    scheduler: str | None = None,
    files: Iterable[Path] = (),
    patience: float = 600.0,
) -> Iterator[Outcome]:
    local, workers = threading.local(), []

    def attempt(item: Any) -> Outcome:
        if not (hasattr(local, "worker") and local.worker.alive):
            local.worker = Worker()
            workers.append(local.worker)
        reply = local.worker.call(pickle.dumps(partial(function, item)), patience)
        return Outcome(item, None if reply.error else pickle.loads(reply.value), reply.error)

    threads = ThreadPoolExecutor(jobs or os.cpu_count())
    try:
        pending = {threads.submit(attempt, item) for item in items}
        while pending:
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
