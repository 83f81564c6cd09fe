"""Keeps a worker running beside the web server."""

import multiprocessing
import os
import signal
import threading
from multiprocessing.process import BaseProcess

import django

from workspace.orphans import exit_with_parent


class WorkerKeeper:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._process = self._start()
        threading.Thread(target=self._keep, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._process.terminate()
        self._process.join(10)
        self._process.kill()

    def _start(self) -> BaseProcess:
        process = multiprocessing.get_context("spawn").Process(target=_work)
        process.start()
        return process

    def _keep(self) -> None:
        while not self._stopping.wait(1):
            if not self._process.is_alive():
                self._process = self._start()


def _work() -> None:
    # Out of the terminal's group, so that Ctrl+C reaches only the server, which then stops the worker.
    os.setpgrp()
    exit_with_parent(signal.SIGTERM)
    django.setup()
    from earmark.worker import run_worker

    run_worker()
