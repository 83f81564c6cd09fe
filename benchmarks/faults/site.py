"""A web server, a worker and their services, on loopback, each of which can be stopped alone."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.client import Failed, Member, answers, wait_until
from benchmarks.services import LOOPBACK, postgres, redis

SMALL_DISK = "size=240m"


class Program:
    """An `earmark` command, with all that it starts."""

    def __init__(self, arguments: list[str], environment: dict[str, str], log: Path) -> None:
        self._command = [sys.executable, "-P", "-m", "earmark", *arguments]
        self._environment, self._log = environment, log
        self.start()

    def start(self) -> None:
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, env=self._environment, stdout=log, stderr=log, process_group=0
            )

    def has_exited(self) -> bool:
        return self.process.poll() is not None

    def descendants(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill_all(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Site:
    def __init__(self, folder: Path, ports: list[int], stack: ExitStack) -> None:
        self.folder, self.home, self.address = folder, folder / "home", f"http://{LOOPBACK}:{ports[0]}"
        self._ports, self._stack = ports, stack
        self.database, self.broker = stack.enter_context(ExitStack()), stack.enter_context(ExitStack())
        self.environment = os.environ | {
            # The caller's own settings could name real services.
            **dict.fromkeys(["DATABASE_URL", "BROKER_URL", "STORAGE_URL", "PUBLIC_URL"], ""),
            "EARMARK_HOME": str(self.home),
            "DJANGO_SETTINGS_MODULE": "earmark.settings",
            "HF_HUB_OFFLINE": "1",
        }

    def start_database(self) -> None:
        self.environment["DATABASE_URL"] = self.database.enter_context(postgres(self.folder, self._ports[1]))

    def start_broker(self) -> None:
        self.environment["BROKER_URL"] = self.broker.enter_context(redis(self.folder, self._ports[2]))

    def mount_small_disk(self) -> None:
        self.home.mkdir()
        if subprocess.run(["mount", "-t", "tmpfs", "-o", SMALL_DISK, "tmpfs", self.home]).returncode:
            raise Failed("The disk to be filled is a tmpfs, and mounting one needs root on Linux.")
        self._stack.callback(lambda: subprocess.run(["umount", "--lazy", self.home], check=True))

    def start(self, annotators: int) -> None:
        enrol = [sys.executable, "-m", "benchmarks.faults.enrol", str(annotators), self.address]
        links = subprocess.check_output(enrol, env=self.environment, text=True).split()
        self.web = self._run("serve", "--no-worker", "--port", str(self._ports[0]))
        self.worker = self._run("worker")
        self.wait_until_ready()
        self.lead, *self.annotators = (Member(self.address, link) for link in links)

    def wait_until_ready(self) -> None:
        wait_until(lambda: self.web.has_exited() or answers(f"{self.address}/ready/"), "the server")
        self.require_alive()

    def require_alive(self) -> None:
        """Nothing starts them again, so each must outlive a fault in another part."""
        for name, program in (("web server", self.web), ("worker", self.worker)):
            if program.has_exited():
                raise Failed(f"The {name} has exited.")

    def _run(self, *arguments: str) -> Program:
        program = Program(list(arguments), self.environment, self.folder / f"{arguments[0]}.log")
        self._stack.callback(program.kill_all)
        return program


@contextmanager
def running_site(
    folder: Path, ports: list[int], annotators: int, *, services: bool, small_disk: bool = False
) -> Iterator[Site]:
    """`ports` are the web server's, PostgreSQL's and Redis's. Without `services` it is on SQLite."""
    with ExitStack() as stack:
        site = Site(folder, ports, stack)
        if small_disk:
            site.mount_small_disk()
        if services:
            site.start_database()
            site.start_broker()
        site.start(annotators)
        yield site
