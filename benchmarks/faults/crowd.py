"""Many annotators at once, while recordings are ingested and a model is trained."""

import random
import statistics
import time
from functools import partial
from itertools import count

from benchmarks.client import Member, wait_until
from benchmarks.faults.ledger import check_jobs
from benchmarks.faults.load import IN_PROJECT, Load, bundle
from benchmarks.faults.site import Site
from benchmarks.faults.trial import audit_labels, open_queue
from benchmarks.generated import CLIP_SECONDS, UTTERANCES_A_CLIP, Recording, recording

CLIPS_A_RECORDING, RECORDINGS_A_FILE, OVERLAP = 16, 20, 3
# It starts from no pretrained model, and will not finish.
TRAINING = {"model": "quantized-transformer", "settings": {"epochs": 10_000, "unquantized": 0.0001}}


def streams(rng: random.Random, name: str, how_many: int) -> list[Recording]:
    size = CLIPS_A_RECORDING * UTTERANCES_A_CLIP, CLIPS_A_RECORDING * CLIP_SECONDS
    return [recording(rng, f"{name}-{n}", *size) for n in range(how_many)]


def run_crowd(site: Site, seconds: float, pause: float, recordings: int, seed: int) -> tuple[str, list[str]]:
    """A report, and the problems."""
    lead, rng = site.lead, random.Random(seed)
    training = _start_training(lead, rng)
    load = Load(open_queue(lead, streams(rng, "first", recordings), OVERLAP), pause)
    before = lead.get(f"jobs/{training}/")
    with load.running(site.annotators, seed, partial(_keep_ingesting, load, lead, rng)):
        time.sleep(seconds)
    after, ledger = lead.get(f"jobs/{training}/"), load.ledger
    site.require_alive()

    problems = [*ledger.problems, *audit_labels(lead, load)]
    ingests = lead.rows(f"{IN_PROJECT}/jobs/", name="ingest")
    problems += check_jobs(ledger, ingests, lead.rows(f"{IN_PROJECT}/recordings/"), None)
    if ledger.setbacks:
        problems.append(f"{len(ledger.setbacks)} requests failed: {', '.join(set(ledger.setbacks))}.")
    if (after["status"], after["attempt"]) != ("running", 1) or after["progress"] == before["progress"]:
        problems.append(f"Training did not go on throughout. It is {after['status']}. {after['error']}")
    lines = [
        f"{len(site.annotators)} annotators stored {len(ledger.receipts):,} labels in {seconds:g} s, while "
        f"{len(ledger.uploads) * RECORDINGS_A_FILE * CLIPS_A_RECORDING:,} clips were ingested.",
        *(_latency(name, taken) for name, taken in load.seconds.items()),
    ]
    return "\n".join(lines), problems


def _latency(name: str, seconds: list[float]) -> str:
    ms = [1000 * each for each in statistics.quantiles(seconds, n=100, method="inclusive")]
    return f"{name}: median {ms[49]:,.0f} ms, p95 {ms[94]:,.0f} ms, slowest {1000 * max(seconds):,.0f} ms"


def _start_training(lead: Member, rng: random.Random) -> int:
    splits = ["train", "train", "train", "validation"]
    talks = [each | {"split": split} for each, split in zip(streams(rng, "seen", 4), splits, strict=True)]
    lead.wait_for_job(lead.call("POST", f"{IN_PROJECT}/ingest/", files=bundle(talks)).json()["id"])
    release = lead.post(f"{IN_PROJECT}/releases/")
    lead.wait_for_job(release["job"])
    job: int = lead.post(f"releases/{release['id']}/runs/", **TRAINING)["job"]

    def has_begun() -> bool:
        time.sleep(1)
        row = lead.get(f"jobs/{job}/")
        return bool(row["finished_at"] or (row["stage"].startswith("Training") and row["progress"]))

    wait_until(has_begun, "training to begin")
    return job


def _keep_ingesting(load: Load, lead: Member, rng: random.Random) -> None:
    """Making fresh text would hold up the annotators' threads, so recordings differ only in one line."""
    pattern = streams(rng, "later", RECORDINGS_A_FILE)
    for turn in count():
        for n, each in enumerate(pattern):
            each["id"] = each["utterances"][0]["text"] = f"later-{turn}-{n}"
        if load.stopping.is_set() or not (job := load.ingest(lead, pattern)):
            return
        lead.wait_for_job(job)
