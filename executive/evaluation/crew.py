"""The worker processes of one machine."""

import threading

from executive.evaluation.worker import Posting, Reply, Worker

CAREER = 400  # calls after which a process is replaced, with all that has leaked into it


class Crew:
    """Gives each thread that asks a worker, and replaces those that die."""

    def __init__(self, posting: Posting, ready: int = 0) -> None:
        self._posting = posting
        self._idle = [Worker(posting) for _ in range(ready)]
        self._busy: set[Worker] = set()
        self._lock, self._closed = threading.Lock(), False

    def attempt(self, request: bytes, patience: float, fresh: bool = False) -> list[Reply]:
        """A death may be the machine's fault and not the call's, so it earns a second try."""
        replies = [self._call(request, patience, fresh)]
        if replies[0].ending == "died":
            replies.append(self._call(request, patience, fresh=True))
        return replies

    def close(self) -> None:
        with self._lock:
            self._closed, idle, self._idle = True, self._idle, []
            for worker in self._busy:
                worker.kill()
        for worker in idle:
            worker.dismiss()
        for worker in idle:
            worker.close()

    def _call(self, request: bytes, patience: float, fresh: bool) -> Reply:
        with self._lock:
            if self._closed:
                return Reply("died", error="its Dask worker was shut down")
            worker = self._idle.pop(0) if self._idle else Worker(self._posting)
            if not worker.alive or worker.calls >= (1 if fresh else CAREER):
                worker.close()
                worker = Worker(self._posting)
            self._busy.add(worker)
        reply = worker.call(request, patience)
        with self._lock:
            self._busy.remove(worker)
            if self._closed or not worker.alive:
                worker.close()
            else:
                self._idle.append(worker)
        return reply
