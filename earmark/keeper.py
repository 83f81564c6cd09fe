"""Keeps a worker running beside the web server."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

SECONDS_TO_STOP = 10


class WorkerKeeper:
    """The worker has a process group of its own, so that Ctrl+C reaches only the server, which stops it."""

    def __init__(self, lanes: Collection[str], listener: socket.socket) -> None:
        """Call it once the application is loaded, with no database connection open and no other thread."""
        self._lanes, self._stopping = lanes, threading.Event()
        self._pid = self._fork(listener)
        threading.Thread(target=self._keep, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        deadline = time.monotonic() + SECONDS_TO_STOP
        self._signal(signal.SIGTERM)
        while self._is_running() and time.monotonic() < deadline:
            time.sleep(0.02)
        self._signal(signal.SIGKILL)

    def _fork(self, listener: socket.socket) -> int:
        """A fork shares the memory of all that the server has imported, which is most of a worker's."""
        server = os.getpid()
        if pid := os.fork():
            return pid
        os.setpgid(0, 0)
        listener.close()
        with Path(os.devnull).open("r+b") as nowhere:
            os.dup2(nowhere.fileno(), 0)
            os.dup2(nowhere.fileno(), 1)
        # As -P does: the processes of jobs must not import from the current folder.
        os.environ["PYTHONSAFEPATH"] = "1"
        from earmark.worker import run_worker

        run_worker(set(self._lanes), server)
        sys.exit()

    def _spawn(self) -> int:
        """By now the server has threads and signal handlers, which a fork would inherit in any state."""
        options = ["--beside", str(os.getpid()), "--lanes", *self._lanes]
        command = [sys.executable, "-P", "-m", "earmark", "worker", *options]
        quiet = subprocess.DEVNULL
        self._spawned = subprocess.Popen(command, stdin=quiet, stdout=quiet, process_group=0)
        return self._spawned.pid

    def _keep(self) -> None:
        while not self._stopping.wait(1):
            if not self._is_running():
                self._pid = self._spawn()

    def _is_running(self) -> bool:
        try:
            return os.waitpid(self._pid, os.WNOHANG)[0] == 0
        except ChildProcessError:
            # Gunicorn reaps every child, not only its own.
            return False

    def _signal(self, number: int) -> None:
        if self._is_running():
            with suppress(ProcessLookupError):
                os.kill(self._pid, number)
