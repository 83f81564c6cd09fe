"""The real `earmark` command and server, in a data folder of their own."""

import compileall
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from msgspec import Struct

from benchmarks.client import Failed, Member, answers, wait_until
from benchmarks.measures import POSTGRES
from benchmarks.memory import PeakMemory
from benchmarks.services import postgres


class Finished(Struct):
    report: Any
    seconds: float
    megabytes: float


class Server(Struct):
    pid: int
    lead: Member
    start_seconds: float


class Installation:
    def __init__(self, folder: Path, database_url: str = "") -> None:
        self.folder = folder
        # The caller's own settings could name a real database, broker, bucket or address.
        self.variables = dict.fromkeys(["BROKER_URL", "STORAGE_URL", "PUBLIC_URL"], "") | {
            "EARMARK_HOME": str(folder / "home"),
            "DATABASE_URL": database_url,
        }

    def run(self, *arguments: object) -> Finished:
        start = time.perf_counter()
        with self.start(*arguments, "--json") as process, PeakMemory(process.pid) as peak:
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
        with self.start("serve", "--port", port) as process:
            try:
                wait_until(lambda: process.poll() is not None or answers(f"{address}/sign-in/"), "the server")
                seconds = time.perf_counter() - start
                if process.returncode is not None:
                    raise Failed("`earmark serve` failed.")
                yield Server(process.pid, Member(address, address + link[link.index("/sign-in/") :]), seconds)
            finally:
                process.terminate()

    def start(self, *arguments: object, output: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "earmark", *map(str, arguments)]
        return subprocess.Popen(command, env=os.environ | self.variables, stdout=output)


@contextmanager
def installed(database: str) -> Iterator[Installation]:
    """In a temporary folder. PostgreSQL is started for it, on loopback and with its default, full sync."""
    with tempfile.TemporaryDirectory(prefix="earmark-bench-") as scratch:
        folder = Path(scratch)
        with postgres(folder) if database == POSTGRES else nullcontext("") as url:
            yield Installation(folder, url)


def compile_source() -> None:
    """As pip does when it installs. Where Python may not cache bytecode, each start would compile it all."""
    for package in ("earmark", "frontend", "models_bench", "annotation", "corpus", "workspace"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
