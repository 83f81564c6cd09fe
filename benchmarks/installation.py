"""The real `earmark` command and server, in a data folder of their own."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from benchmarks.client import Failed, Member, answers, wait_until
from benchmarks.memory import PeakMemory


class Finished(Struct):
    report: Any
    seconds: float
    megabytes: float


class Server(Struct):
    pid: int
    lead: Member
    start_seconds: float


class Installation:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def run(self, *arguments: object) -> Finished:
        start = time.perf_counter()
        with self._start(*arguments, "--json") as process, PeakMemory(process.pid) as peak:
            output, _ = process.communicate()
            seconds = time.perf_counter() - start
        if process.returncode:
            raise Failed(f"`earmark {arguments[0]}` failed.")
        return Finished(json.loads(output), seconds, peak.megabytes)

    @contextmanager
    def serve(self, project: str) -> Iterator[Server]:
        """The database is made first, since the peer's start leaves out its migrations too."""
        link = self.run("user", "lead", "--project", project, "--role", "lead").report["sign_in_link"]
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        address, start = f"http://127.0.0.1:{port}", time.perf_counter()
        with self._start("serve", "--port", port) as process:
            try:
                wait_until(lambda: process.poll() is not None or answers(f"{address}/sign-in/"), "the server")
                seconds = time.perf_counter() - start
                if process.returncode is not None:
                    raise Failed("`earmark serve` failed.")
                yield Server(process.pid, Member(address, address + link[link.index("/sign-in/") :]), seconds)
            finally:
                process.terminate()

    def _start(self, *arguments: object) -> subprocess.Popen[bytes]:
        # The caller's own settings could name a real broker or address.
        own = {"EARMARK_HOME": str(self.folder / "home"), "BROKER_URL": "", "PUBLIC_URL": ""}
        command = [sys.executable, "-P", "-m", "earmark", *map(str, arguments)]
        return subprocess.Popen(command, env=os.environ | own, stdout=subprocess.PIPE)
