"""Shares connections evenly among the web processes.

A connection stays with the process that accepts it, and whichever wakes first does. Left to that race, one
process can hold most of a team while another stands idle.
"""

import mmap
import os
import socket
import time

from gunicorn.arbiter import Arbiter
from gunicorn.workers.gthread import ThreadWorker

MOST_WEB_PROCESSES = 4
HEAD_START_SECONDS = 0.001

# Made before the forks, so all share it.
_connections = memoryview(mmap.mmap(-1, 4 * MOST_WEB_PROCESSES)).cast("i")


def web_processes() -> int:
    return min(os.cpu_count() or 1, MOST_WEB_PROCESSES)


class EvenWorker(ThreadWorker):  # type: ignore[misc]
    place = 0
    """Its own among the counts of connections."""

    @staticmethod
    def seat(arbiter: Arbiter, new: "EvenWorker") -> None:
        taken = {worker.place for worker in arbiter.WORKERS.values()}
        new.place = min(set(range(web_processes())) - taken, default=0)

    def notify(self) -> None:
        """Gunicorn calls it each time round its loop."""
        super().notify()
        _connections[self.place] = self.nr_conns

    def accept(self, listener: socket.socket) -> None:
        if self.nr_conns > min(_connections[: self.cfg.workers]) + 1:
            time.sleep(HEAD_START_SECONDS)
        super().accept(listener)
