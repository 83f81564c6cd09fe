"""Annotators who claim and submit with no time to think."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.client import Member, require
from benchmarks.generated import ABSTRACT, PICKS
from benchmarks.measures import CLAIM_P95, CYCLES, Figures


def race(lead: Member, project: str, annotators: list[Member], database: str, limit: float) -> Figures:
    """On a fresh queue, until `limit` seconds have passed or the queue is empty."""
    count = len(annotators)
    queue = lead.post(f"projects/{project}/queues/", kind="summary", name=f"{count} at once")["id"]
    claim_seconds: list[float] = []
    acknowledged: list[int] = []

    def work(annotator: Member) -> None:
        while (asked := time.perf_counter()) < start + limit:
            claimed = annotator.call("POST", f"queues/{queue}/claim/")
            if claimed.status_code == 204:
                return
            claim_seconds.append(time.perf_counter() - asked)
            assignment = claimed.json()
            extract = [assignment["utterances"][pick]["index"] for pick in PICKS]
            path = f"assignments/{assignment['id']}/submit/"
            acknowledged.append(annotator.post(path, extract=extract, abstract=ABSTRACT)["id"])

    start = time.perf_counter()
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(work, annotators))
    seconds = time.perf_counter() - start

    stored = lead.rows(f"projects/{project}/labels/", queue=queue)
    differing = set(acknowledged) ^ {label["id"] for label in stored}
    require("Labels acknowledged or stored, but not both", len(differing), 0)
    require("Clips labelled", len({(each["recording"], each["clip"]) for each in stored}), len(acknowledged))
    return {
        CYCLES[database, count]: len(acknowledged) / seconds,
        CLAIM_P95[database, count]: 1000 * statistics.quantiles(claim_seconds, n=20, method="inclusive")[-1],
    }
