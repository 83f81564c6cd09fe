"""CPU seconds for the dashboard and the pay page of a large project, in a temporary SQLite database.

The rows are written in bulk, from the figures of a few hundred generated labels.
"""

import argparse
import random
import time
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from benchmarks import generated
from benchmarks.scratch import scratch_home

CLIPS_A_RECORDING, PEOPLE, DAYS, SHARED = 16, 30, 90, 0.2


def build(clips: int, folder: Path) -> Any:
    """A queue in which all but the last recording is labelled."""
    from django.db import transaction
    from django.db.models import F
    from django.utils import timezone

    from annotation.ingest import Source, ingest
    from annotation.kinds.summary import Summary, SummaryLabel
    from annotation.material import material_of
    from annotation.models import Assignment, Label, RateUnit, Status, Work
    from annotation.pay.rates import NewRate, set_rate
    from annotation.queues import NewQueue, open_queue
    from workspace.models import Project, Role
    from workspace.people import add_member
    from workspace.shapes import plain

    rng, project = random.Random(0), Project.objects.create(slug="large", name="Large")
    size = CLIPS_A_RECORDING * 10, CLIPS_A_RECORDING * generated.CLIP_SECONDS
    recordings = (generated.recording(rng, f"stream-{n}", *size) for n in range(clips // CLIPS_A_RECORDING))
    ingest(project, [Source(generated.write_bundle(folder / "large.jsonl", recordings), "large.jsonl")])
    people = [add_member(project, f"person-{n}", Role.ANNOTATOR).user for n in range(PEOPLE)]
    queue = open_queue(project, NewQueue(kind="summary", overlap=2, sample=SHARED))
    rate, now = set_rate(project, NewRate(Decimal(1), "USD", RateUnit.LABEL)), timezone.now()
    material = material_of(queue.tasks.earliest("id"))
    made = [
        SummaryLabel(
            tuple(sorted(rng.sample(range(10), 3))), " ".join(rng.choices(generated.VOCABULARY, k=25))
        )
        for _ in range(500)
    ]
    figures = [plain(Summary().figures(label, material)) for label in made]
    tasks = list(queue.tasks.order_by("id"))[:-CLIPS_A_RECORDING]
    assignments: list[Assignment] = []
    labels, work = [], []
    for number, task in enumerate(tasks):
        at = now - timedelta(days=DAYS * (1 - number / len(tasks)))
        for user in rng.sample(people, task.overlap):
            pk, which = len(assignments) + 1, rng.randrange(len(made))
            whose = {"queue_id": queue.pk, "user_id": user.pk}
            assignments.append(
                Assignment(pk=pk, task_id=task.pk, **whose, status=Status.SUBMITTED, lease_until=at)
            )
            work.append(Work(**whose, assignment_id=pk, rate_id=rate.pk, at=at, labels=1, active_ms=90_000))
            labels.append(
                Label(
                    project_id=project.pk,
                    kind="summary",
                    recording_id=task.recording_id,
                    clip_id=task.clip_id,
                    assignment_id=pk,
                    annotator=user.username,
                    content=plain(made[which]),
                    figures=figures[which],
                    first_stored_at=at,
                    submitted_at=at,
                    active_ms=90_000,
                    guideline_version=1,
                )
            )
    with transaction.atomic():
        Assignment.objects.bulk_create(assignments)
        Label.objects.bulk_create(labels)
        Work.objects.bulk_create(work)
        queue.tasks.filter(pk__lte=tasks[-1].pk).update(taken=F("overlap"), labelled=F("overlap"))
    print(f"{queue.tasks.count():,} clips, {len(labels):,} labels, {PEOPLE} people")
    return queue


def measure(queue: Any) -> None:
    from django.test import Client

    from annotation.assignments import claim, submit
    from workspace.models import Role
    from workspace.people import add_member

    client = Client(SERVER_NAME="localhost")
    client.force_login(add_member(queue.project, "lead", Role.LEAD).user)

    def timed(title: str, path: str) -> None:
        start = time.process_time()
        assert client.get(path).status_code == 200
        print(f"{title}: {time.process_time() - start:.2f} s", flush=True)

    timed("Dashboard, first view after a start", "/projects/large/dashboard/")
    timed("Dashboard, unchanged", "/projects/large/dashboard/")
    user = add_member(queue.project, "newcomer", Role.ANNOTATOR).user
    assignment = claim(user, queue.pk)
    assert assignment
    submit(user, assignment.pk, {"chitchat": True})
    timed("Dashboard, after a new label", "/projects/large/dashboard/")
    timed("Dashboard by API, unchanged", "/api/v1/projects/large/dashboard/")
    timed("Pay page", "/projects/large/pay/")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=60_000)
    clips = parser.parse_args().clips
    with scratch_home() as folder:
        measure(build(clips, folder))


if __name__ == "__main__":
    main()
