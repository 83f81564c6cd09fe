"""The real `earmark` processes, in a data folder of their own."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
import requests

from earmark.settings import JOB_LANES
from tests.models_bench.tiny_encoder import build_tiny_encoder
from tests.services import new_database

PATIENCE_SECONDS = 180
REPOSITORY = Path(__file__).parents[1]


def wait_for(look, what):
    """Gives the first true value of `look()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (seen := look()):
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return seen


def cache_tiny_encoder(folder):
    """Settings for a run of seconds. The API takes only hub names, so the encoder goes in a hub cache."""
    model, commit = folder / "hub" / "models--earmark--tiny-encoder", "0" * 40
    (model / "refs").mkdir(parents=True)
    (model / "refs" / "main").write_text(commit)
    return build_tiny_encoder(model / "snapshots" / commit) | {"encoder": "earmark/tiny-encoder"}


class Running:
    """A command that goes on until it is stopped. Its output is kept in a file."""

    def __init__(self, arguments, environment, log):
        self._log = log
        with log.open("w") as file:
            self.process = psutil.Popen(
                arguments, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file
            )

    @property
    def output(self):
        return self._log.read_text()

    @property
    def url(self):
        return self.wait_to_print(r"http://127\.0\.0\.1:\d+")[0]

    def wait_to_print(self, pattern):
        def printed():
            assert self.process.poll() is None, self.output
            return re.search(pattern, self.output)

        return wait_for(printed, pattern)

    def descendants(self):
        return self.process.children(recursive=True)

    def worker(self):
        """The worker that a server keeps beside it."""
        return wait_for(
            lambda: next((each for each in living(self.process.children()) if is_worker(each)), None),
            "a worker",
        )

    def stop(self):
        if self.process.poll() is None:
            family = self.descendants()
            self.process.terminate()
            with suppress(psutil.TimeoutExpired):
                self.process.wait(20)
            for process in living([self.process, *family]):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def living(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def is_worker(process):
    """Among a server's children, it alone has a process group of its own."""
    with suppress(ProcessLookupError):
        return os.getpgid(process.pid) == process.pid


class Home:
    """A data folder. As a context manager, it stops what was started in it. `settings` replace Earmark's.

    Where the tests run on PostgreSQL, it has a database of its own there, unless `variables` name one.
    """

    def __init__(self, folder, variables=None, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data, self._started = folder, folder / "data", []
        # A job that yields the processor would starve on a machine that is busy with other tests.
        settings = {"JOB_LANES": {lane: (width, 0) for lane, (width, _) in JOB_LANES.items()}} | settings
        lines = [
            "from earmark.settings import *",
            *(f"{name} = {value!r}" for name, value in settings.items()),
        ]
        (folder / "served_settings.py").write_text("\n".join(lines))
        self._held, variables = ExitStack(), dict(variables or {})
        if os.environ.get("TEST_DATABASE_URL") and "DATABASE_URL" not in variables:
            variables["DATABASE_URL"] = self._held.enter_context(new_database())
        self._environment = {name: value for name, value in os.environ.items() if name != "PUBLIC_URL"} | {
            "EARMARK_HOME": str(self.data),
            "DJANGO_SETTINGS_MODULE": "served_settings",
            "PYTHONPATH": os.pathsep.join([str(folder), str(REPOSITORY)]),
            "HF_HUB_CACHE": str(folder / "hub"),
            "HF_HUB_OFFLINE": "1",
            "OMP_NUM_THREADS": "1",
            **variables,
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for running in self._started:
            running.stop()
        self._held.close()

    def run(self, *arguments):
        """Runs a command to its end, and gives what it printed."""
        done = subprocess.run(_earmark(arguments), env=self._environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refusal(self, *arguments):
        """Runs a command that must fail, and gives its sentence."""
        done = subprocess.run(_earmark(arguments), env=self._environment, capture_output=True, text=True)
        assert done.returncode == 1, done.stderr
        return done.stderr.strip()

    def report(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def start(self, *arguments):
        log = self.folder / f"{arguments[0]}-{len(self._started)}.log"
        self._started.append(Running(_earmark(arguments), self._environment, log))
        return self._started[-1]

    def serve(self, *options):
        return self.start("serve", "--port", 0, *options)


def _earmark(arguments):
    return [sys.executable, "-m", "earmark", *map(str, arguments)]


class Caller(requests.Session):
    """Calls a real server with a token. Paths are under /api/v1/."""

    def __init__(self, url, token=None):
        super().__init__()
        self.url, self.trust_env = url, False
        if token:
            self.headers["Authorization"] = f"Token {token}"

    def call(self, method, path, body=None, **options):
        response = self.request(
            method, f"{self.url}/api/v1/{path}", json=body, timeout=PATIENCE_SECONDS, **options
        )
        assert response.ok, (response.status_code, response.text)
        return response.json() if response.content else None

    def ended(self, job_id):
        def look():
            job = self.call("get", f"jobs/{job_id}/")
            return job if job["finished_at"] else None

        return wait_for(look, f"job {job_id} to end")
