"""Keeps a worker running beside the web server."""

import os
import subprocess
import sys
import threading
from collections.abc import Collection


class WorkerKeeper:
    def __init__(self, lanes: Collection[str]) -> None:
        self._options = ["--beside", str(os.getpid()), "--lanes", *lanes]
        self._stopping = threading.Event()
        self._process = self._start()
        threading.Thread(target=self._keep, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._process.terminate()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "earmark", "worker", *self._options]
        # In a group of its own, so that Ctrl+C reaches only the server, which then stops it in good order.
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, process_group=0)

    def _keep(self) -> None:
        while not self._stopping.wait(1):
            if self._process.poll() is not None:
                self._process = self._start()
