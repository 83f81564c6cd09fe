"""CPU time for making suggestions, and for claims in a queue that is ordered by doubt, on SQLite.

`longest` makes the suggestions, and priorities are drawn at random, so that no model's time is counted.
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import generated
from benchmarks.scratch import scratch_home

CLIPS_A_RECORDING, SHARED, CLAIMS = 16, 0.2, 50


def seconds(work: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def measure(clips: int, folder: Path) -> None:
    from django.db.models import F
    from django.db.models.functions import Random
    from django.utils import timezone

    from annotation.assignments import claim, submit
    from annotation.ingest import Source, ingest
    from annotation.models import Assignment, Queue, Status, Suggestion
    from annotation.queues import NewQueue, open_queue
    from annotation.suggestions.offers import offer_suggestion
    from annotation.suggestions.order import order_by_doubt
    from models_bench.suggestions.choice import SuggestionSettings, set_suggestions, state_of
    from models_bench.suggestions.job import suggest_job
    from workspace.models import Project, Role
    from workspace.people import add_member
    from workspace.progress import QUIET

    rng, project = random.Random(0), Project.objects.create(slug="large", name="Large")
    size = CLIPS_A_RECORDING * 10, CLIPS_A_RECORDING * generated.CLIP_SECONDS
    recordings = (generated.recording(rng, f"stream-{n}", *size) for n in range(clips // CLIPS_A_RECORDING))
    ingest(project, [Source(generated.write_bundle(folder / "large.jsonl", recordings), "large.jsonl")])
    user = add_member(project, "ada", Role.ANNOTATOR).user
    queue = open_queue(project, NewQueue(kind="summary", overlap=2, sample=SHARED))

    def work(title: str) -> None:
        claims, offers = [], []
        for _ in range(CLAIMS):
            took, assignment = seconds(claim, user, queue.pk)
            claims.append(took)
            offers.append(seconds(offer_suggestion, user, assignment.pk)[0])
            submit(user, assignment.pk, {"chitchat": True})
        print(f"{title}: claim {median(claims) * 1000:.1f} ms, suggestion {median(offers) * 1000:.1f} ms")

    set_suggestions(queue, SuggestionSettings(model="longest"), None)
    took, made = seconds(suggest_job, project.jobs.get(name="suggest"), QUIET)
    print(f"{made['suggestions']:,} suggestions for {queue.tasks.count():,} clips: {took:.1f} s")
    print(f"Counting what is ready and protected: {seconds(state_of, queue)[0]:.2f} s")
    work("In the usual order")
    Suggestion.objects.update(priority=Random())
    Queue.objects.update(by_doubt=True)
    print(f"Ordering the queue: {seconds(order_by_doubt, queue)[0]:.2f} s")
    work("By doubt, at the start")

    # The shared tasks among these keep a free slot, which is what a slow claim would have to read past.
    places = sorted(place for place in queue.tasks.values_list("place", flat=True) if place is not None)
    passed = queue.tasks.filter(taken=0, place__lt=places[-2 * CLAIMS])
    fields = {"queue": queue, "user": user, "status": Status.SUBMITTED, "lease_until": timezone.now()}
    Assignment.objects.bulk_create(
        Assignment(task_id=task, place=place, **fields) for task, place in passed.values_list("id", "place")
    )
    passed.update(taken=F("taken") + 1, labelled=F("labelled") + 1)
    work("By doubt, at the end")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=20_000)
    clips = parser.parse_args().clips
    with scratch_home() as folder:
        measure(clips, folder)


if __name__ == "__main__":
    main()
