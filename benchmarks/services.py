"""PostgreSQL and Redis of our own, for measurements and tests. Each listens on loopback only."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"
STARTING_SECONDS = 120


def program(name: str, *folders: Path) -> str:
    places = [Path(sys.prefix, "programs", "bin"), os.environ["PATH"], *folders]
    found = shutil.which(name, path=os.pathsep.join(map(str, places)))
    return found or sys.exit(f"{name} is not installed; docs/development.md says how to get it.")


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)
        ]


@contextmanager
def running(
    arguments: list[Any],
    folder: Path,
    ready: Callable[[], object],
    *,
    stop: int = signal.SIGKILL,
    **options: Any,
) -> Iterator[None]:
    """`ready` raises until the server answers."""
    log = folder / f"{Path(arguments[0]).name}.log"
    with log.open("w") as file:
        process = subprocess.Popen(
            list(map(str, arguments)), cwd=folder, stdout=file, stderr=file, process_group=0, **options
        )
    try:
        deadline = time.monotonic() + STARTING_SECONDS
        while True:
            try:
                ready()
                break
            except Exception as error:
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"{arguments[0]} did not start: {error}\n{log.read_text()[-2000:]}")
                time.sleep(0.2)
        yield
    finally:
        process.send_signal(stop)
        process.wait()


@contextmanager
def postgres(folder: Path, port: int | None = None) -> Iterator[str]:
    """It stops as in a crash. Started again in the same folder, it recovers its data."""
    import psycopg2

    port, home = port or free_ports(1)[0], folder / "postgres"
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    # PostgreSQL refuses to run as root.
    owner: dict[str, Any] = {"user": "postgres"} if os.geteuid() == 0 else {}
    if not home.exists():
        home.mkdir(mode=0o700)
        (home / "password").write_text(secrets.token_hex())
        if owner:
            folder.chmod(0o711)
            shutil.chown(home, "postgres")
        options = "--pwfile=password --auth=scram-sha-256 --no-sync -U earmark -E UTF8 --locale=C"
        # A locale that sorts otherwise than SQLite does, as most people's will.
        options += " --locale-provider=icu --icu-locale=en"
        setup = [program("initdb", *debian), "data", *options.split()]
        subprocess.run(setup, cwd=home, check=True, stdout=subprocess.DEVNULL, **owner)
    url = f"postgresql://earmark:{(home / 'password').read_text()}@{LOOPBACK}:{port}/postgres"
    server = [program("postgres", *debian), "-D", "data", "-h", LOOPBACK, "-p", port, "-k", "", "-N", 300]
    with running(server, home, lambda: psycopg2.connect(url).close(), stop=signal.SIGQUIT, **owner):
        yield url


@contextmanager
def redis(folder: Path, port: int | None = None) -> Iterator[str]:
    from redis import Redis

    port = port or free_ports(1)[0]
    url = f"redis://{LOOPBACK}:{port}"
    server = [program("redis-server"), "--bind", LOOPBACK, "--port", port, "--save", ""]
    with closing(Redis.from_url(url)) as client, running(server, folder, client.ping):
        yield url
