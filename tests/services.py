"""PostgreSQL, Redis and an S3 server for tests: `python -m tests.services pytest` runs a command beside them.

Each listens on loopback only, keeps its data in a temporary folder, and is stopped when the command ends.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

VARIABLES = ("TEST_DATABASE_URL", "TEST_BROKER_URL", "TEST_STORAGE_URL")
LOOPBACK = "127.0.0.1"
STARTING_SECONDS = 120


def program(name, *folders):
    places = [Path(sys.prefix, "programs", "bin"), os.environ["PATH"], *folders]
    found = shutil.which(name, path=os.pathsep.join(map(str, places)))
    return found or sys.exit(f"{name} is not installed; docs/development.md says how to get it.")


def free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)
        ]


@contextmanager
def running(arguments, folder, ready, *, stop=signal.SIGKILL, **options):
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
def postgres(folder):
    import psycopg2

    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    (port,), password, home = free_ports(1), secrets.token_hex(), folder / "postgres"
    home.mkdir(mode=0o700)
    (home / "password").write_text(password)
    # PostgreSQL refuses to run as root.
    owner = {"user": "postgres"} if os.geteuid() == 0 else {}
    if owner:
        folder.chmod(0o711)
        shutil.chown(home, "postgres")
    # A locale that sorts otherwise than SQLite does, as most people's will.
    options = "--pwfile=password --auth=scram-sha-256 --no-sync -U earmark -E UTF8 --locale=C"
    setup = [program("initdb", *debian), "data", *options.split(), "--locale-provider=icu", "--icu-locale=en"]
    subprocess.run(setup, cwd=home, check=True, stdout=subprocess.DEVNULL, **owner)
    url = f"postgresql://earmark:{password}@{LOOPBACK}:{port}/postgres"
    server = [program("postgres", *debian), "-D", "data", "-h", LOOPBACK, "-p", port, "-k", "", "-N", 300]
    with running(server, home, lambda: psycopg2.connect(url).close(), stop=signal.SIGQUIT, **owner):
        yield url


@contextmanager
def redis(folder, port=None):
    from redis import Redis

    port = port or free_ports(1)[0]
    url = f"redis://{LOOPBACK}:{port}"
    server = [program("redis-server"), "--bind", LOOPBACK, "--port", port, "--save", ""]
    with closing(Redis.from_url(url)) as client, running(server, folder, client.ping):
        yield url


@contextmanager
def seaweed(folder):
    import boto3
    from botocore.config import Config

    key, secret = "earmark", secrets.token_hex()
    identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    options = ports | {
        "ip": LOOPBACK,
        "ip.bind": LOOPBACK,
        "s3.ip.bind": LOOPBACK,
        "s3.config": "s3.json",
        "s3.port.iceberg": 0,
        "s3.localSocket": folder / "s3.sock",
        "filer.localSocket": folder / "filer.sock",
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 256,
        "volume.max": 64,
        "volume.minFreeSpace": "50MiB",
        "dir": folder,
    }
    address = f"{LOOPBACK}:{ports['s3.port']}"
    once = Config(retries={"total_max_attempts": 1}, proxies={})
    client = boto3.Session(key, secret).client("s3", endpoint_url=f"http://{address}", config=once)

    def ready():
        if not client.list_buckets()["Buckets"]:
            client.create_bucket(Bucket="tests")
        client.put_object(Bucket="tests", Key="ready", Body=b"yes")

    weed = program("weed")
    with running(
        [weed, "server", "-s3", *(f"-{name}={is_}" for name, is_ in options.items())], folder, ready
    ):
        yield f"http://{key}:{secret}@{address}/tests"


@contextmanager
def new_database():
    """The address of an empty database on the tests' PostgreSQL."""
    import psycopg2

    server, name = os.environ["TEST_DATABASE_URL"], f"tests_{secrets.token_hex(8)}"

    def run(statement):
        with closing(psycopg2.connect(server)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    run(f"CREATE DATABASE {name}")
    try:
        yield f"{server.rpartition('/')[0]}/{name}"
    finally:
        run(f"DROP DATABASE {name} WITH (FORCE)")


def new_storage():
    """The address of an empty folder in the tests' bucket."""
    return f"{os.environ['TEST_STORAGE_URL']}/{secrets.token_hex(8)}"


def main():
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="earmark-services-")))
        urls = [stack.enter_context(service(folder)) for service in (postgres, redis, seaweed)]
        return subprocess.call(sys.argv[1:], env=os.environ | dict(zip(VARIABLES, urls, strict=True)))


if __name__ == "__main__":
    sys.exit(main())
