"""What the clients were told, and the checks of it against what the server holds."""

import hashlib
import io
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from zipfile import BadZipFile, ZipFile

Row = dict[str, Any]


@dataclass
class Ledger:
    receipts: list[tuple[int, int, str]] = field(default_factory=list)
    """For each submit that was acknowledged: the assignment, the label and its abstract."""
    uploads: dict[int, set[str]] = field(default_factory=dict)
    """For each ingest that was accepted: its job and its recordings."""
    jobs: set[int] = field(default_factory=set)
    setbacks: list[str] = field(default_factory=list)
    """Each request that had no answer or a 503, which a client takes as a reason to try again."""
    problems: list[str] = field(default_factory=list)


def check_labels(ledger: Ledger, stored: list[Row], queue: Row) -> Iterator[str]:
    """Every submit is repeated until it is acknowledged, so the two sets must be equal."""
    told = set(ledger.receipts)
    held = {(row["assignment"], row["id"], row["content"]["abstract"]) for row in stored}
    yield from (f"Label {label} was acknowledged, and is lost or changed." for _, label, _ in told - held)
    yield from (f"Label {label} is stored, and was never acknowledged." for _, label, _ in held - told)
    people = defaultdict(list)
    for row in stored:
        people[row["recording"], row["clip"]].append(row["annotator"])
    for clip, names in people.items():
        if len(names) > min(len(set(names)), queue["overlap"]):
            yield f"Clip {clip} has labels by {', '.join(names)}."
    if queue["progress"]["labels"] != len(stored):
        yield f"The queue counts {queue['progress']['labels']} labels, and {len(stored)} are stored."


def check_jobs(ledger: Ledger, jobs: list[Row], recordings: list[Row], excuse: str | None) -> Iterator[str]:
    """A job may fail only with an error that holds `excuse`."""
    statuses, keys = {job["id"]: job["status"] for job in jobs}, {row["key"] for row in recordings}
    yield from (f"Job {job} was accepted, and is lost." for job in ledger.jobs - statuses.keys())
    for job in jobs:
        excused = job["status"] == "failed" and excuse and excuse in job["error"]
        if job["status"] != "succeeded" and not excused:
            yield f"Job {job['id']} ({job['name']}) is {job['status']}. {job['error']}"
    for number, sent in ledger.uploads.items():
        if not sent <= keys and (sent & keys or statuses.get(number) == "succeeded"):
            yield f"Job {number} stored {len(sent & keys)} of its file's {len(sent)} recordings."
    yield from (
        f"{key} is stored {n} times." for key, n in Counter(row["key"] for row in recordings).items() if n > 1
    )


def check_download(release: int, download: bytes) -> Iterator[str]:
    try:
        with ZipFile(io.BytesIO(download)) as archive:
            files = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
        listed = json.loads(files.pop("manifest.json"))["files"]
    except (BadZipFile, KeyError, ValueError):
        yield f"Release {release} cannot be opened."
        return
    found = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    if found != {name: listing["sha256"] for name, listing in listed.items()}:
        yield f"Release {release} differs from its manifest."
