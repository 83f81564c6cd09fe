"""PostgreSQL, Redis and an S3 server for tests: `python -m tests.services pytest` runs a command beside them.

Each listens on loopback only, keeps its data in a temporary folder, and is stopped when the command ends.
"""

import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from benchmarks.services import LOOPBACK, free_ports, postgres, program, redis, running

VARIABLES = ("TEST_DATABASE_URL", "TEST_BROKER_URL", "TEST_STORAGE_URL")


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
