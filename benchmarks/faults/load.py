"""Annotators and a lead who keep working, whatever happens to the server."""

import random
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec
import requests

from benchmarks.client import PATIENCE_SECONDS, Failed, Member
from benchmarks.faults.enrol import PROJECT
from benchmarks.faults.ledger import Ledger
from benchmarks.generated import ABSTRACT, Recording

RETRY_SECONDS = 0.3
NO_ROOM = "disk has no room"
IN_PROJECT = f"projects/{PROJECT}"


def bundle(recordings: list[Recording]) -> dict[str, tuple[str, bytes]]:
    return {"files": ("talks.jsonl", msgspec.json.Encoder().encode_lines(recordings))}


class Load:
    def __init__(self, queue: int, pause: float) -> None:
        """`pause` is the mean of the seconds that an annotator takes over a task."""
        self.queue, self.pause, self.ledger = queue, pause, Ledger()
        self.stopping, self.submitting = threading.Event(), threading.Event()
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)

    def ask(self, member: Member, method: str, path: str, **options: Any) -> requests.Response | None:
        """None where the server is away, or says that it cannot serve for now."""
        try:
            url = f"{member.address}/api/v1/{path}"
            response = member.session.request(method, url, timeout=PATIENCE_SECONDS, **options)
        except requests.RequestException as error:
            self.ledger.setbacks.append(type(error).__name__)
            return None
        if response.status_code == 503 or (response.status_code == 400 and NO_ROOM in response.text):
            self.ledger.setbacks.append(str(response.status_code))
        elif not response.ok and response.status_code != 409:
            self.ledger.problems.append(f"{method} {path} gave {response.status_code}: {response.text[:200]}")
        return response if response.ok or response.status_code == 409 else None

    def insist(self, annotator: Member, path: str, body: dict[str, Any]) -> requests.Response:
        """Repeats a request until it is answered, as the workbench does."""
        started = time.perf_counter()
        while (response := self.ask(annotator, "POST", path, json=body)) is None:
            if time.perf_counter() > started + PATIENCE_SECONDS:
                raise Failed(f"POST {path} had no answer in {PATIENCE_SECONDS} s.")
            time.sleep(RETRY_SECONDS)
        self.seconds[path.split("/")[-2]].append(time.perf_counter() - started)
        if not response.ok:
            raise Failed(f"POST {path} was refused: {response.text[:200]}")
        return response

    def claim(self, annotator: Member) -> Any:
        response = self.insist(annotator, f"queues/{self.queue}/claim/", {})
        if response.status_code == 204:
            raise Failed("The queue ran out of tasks, so the load would stop.")
        return response.json()

    def submit(self, annotator: Member, assignment: Any) -> None:
        abstract = f"{ABSTRACT} This is task {assignment['id']}."
        label = {"extract": [assignment["utterances"][0]["index"]], "abstract": abstract}
        self.submitting.set()
        receipt = self.insist(annotator, f"assignments/{assignment['id']}/submit/", label).json()
        self.ledger.receipts.append((assignment["id"], receipt["id"], abstract))

    def annotate(self, annotator: Member, rng: random.Random) -> None:
        # Spread out, as people are once they have begun.
        self.stopping.wait(rng.uniform(0, self.pause))
        while not self.stopping.is_set():
            assignment = self.claim(annotator)
            if self.stopping.wait(rng.uniform(0, 2 * self.pause)):
                return
            self.submit(annotator, assignment)

    def ingest(self, lead: Member, recordings: list[Recording]) -> int | None:
        response = self.ask(lead, "POST", f"{IN_PROJECT}/ingest/", files=bundle(recordings))
        if not response:
            return None
        job: int = response.json()["id"]
        self.ledger.uploads[job] = {each["id"] for each in recordings}
        self.ledger.jobs.add(job)
        return job

    @contextmanager
    def running(self, annotators: list[Member], seed: int, *others: Callable[[], None]) -> Iterator[None]:
        work: list[Callable[[], None]] = [
            partial(self.annotate, each, random.Random(f"{seed} {n}")) for n, each in enumerate(annotators)
        ]
        with ThreadPoolExecutor(len(work) + len(others)) as pool:
            for job in [*work, *others]:
                pool.submit(self._noting_failure, job)
            try:
                yield
            finally:
                self.stopping.set()

    def _noting_failure(self, work: Callable[[], None]) -> None:
        try:
            work()
        except (Failed, Exception) as failure:
            self.ledger.problems.append(f"A client stopped: {failure!r}")
