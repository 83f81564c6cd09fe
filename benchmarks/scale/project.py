"""A project that has one of everything, and a corpus that a team has nearly finished labelling."""

import random
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from unittest.mock import patch

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from annotation.assignments import claim
from annotation.kinds.summary import Summary, SummaryLabel
from annotation.material import material_of
from annotation.models import Assignment, Label, Queue, RateUnit, Release, Status, Work
from annotation.pay.rates import NewRate, set_rate
from annotation.queues import NewQueue, open_queue
from benchmarks.generated import UTTERANCES_A_CLIP, VOCABULARY
from corpus.selection import Filters
from models_bench.leaderboard import score_job
from models_bench.registry import BASELINES
from tests.cast import Team
from tests.earmark.test_access import one_of_everything
from workspace.database import on_postgres
from workspace.models import Job, Project, Role, User
from workspace.people import add_member
from workspace.progress import QUIET
from workspace.shapes import plain

SLUG = "streams"
PEOPLE, DAYS, SHARED, LEFT, PICKS, DIFFERENT_LABELS = 30, 90, 0.2, 10, 5, 500

Ids = dict[str, Any]


def start(folder: Path) -> tuple[Any, Ids]:
    """The team, and the ids that routes name."""
    settings.ALLOWED_HOSTS.append("testserver")
    team = Team(folder)
    return team, one_of_everything(team)


def label(seed: int) -> Ids:
    """Opens a queue on the generated corpus, and labels all but its last clips. Gives the new ids."""
    project = Project.objects.get(slug=SLUG)
    newcomers = [add_member(project, f"person-{n}", Role.ANNOTATOR).user for n in range(PEOPLE - 2)]
    annotator, colleague = (User.objects.get(username=name) for name in ("annotator", "colleague"))
    generated = Filters(min_utterances=UTTERANCES_A_CLIP)
    queue = open_queue(project, NewQueue(kind="summary", overlap=2, sample=SHARED, filters=generated))
    _write_labels(queue, [annotator, colleague, *newcomers], random.Random(seed))
    if on_postgres():
        # Autovacuum would have, in the months that the labels took.
        connection.cursor().execute("ANALYZE")
    assignment = claim(annotator, queue.pk)
    assert assignment
    task, latest = assignment.task, Label.objects.filter(assignment__queue=queue).latest("id")
    assert task.clip
    return {
        "queue": queue.pk,
        "assignment": assignment.pk,
        "task": task.pk,
        "pick": task.clip.number * UTTERANCES_A_CLIP,
        "clip": latest.clip_id,
        "label": latest.pk,
    }


def score_latest_release() -> Ids:
    """With only two quick baselines. Gives the ids of the release and of an entry on its leaderboard."""
    release = Release.objects.latest("id")
    quick = {name: BASELINES["summaries"][name] for name in ("lead", "longest")}
    with patch.dict(BASELINES, {"summaries": quick}, clear=True):
        score_job(Job(project=release.project, arguments={"release": release.pk}), QUIET)
    return {"release": release.pk, "entry": release.project.entries.latest("id").pk}


@transaction.atomic
def _write_labels(queue: Queue, people: list[User], rng: random.Random) -> None:
    """In bulk. The clips all have the same times, so one clip's figures serve for any."""
    rate, now = set_rate(queue.project, NewRate(Decimal(1), "USD", RateUnit.LABEL)), timezone.now()
    tasks = list(queue.tasks.order_by("id").annotate(number=F("clip__number")))[:-LEFT]
    material = material_of(tasks[0])
    made = [
        SummaryLabel(
            tuple(sorted(rng.sample(range(UTTERANCES_A_CLIP), PICKS))),
            " ".join(rng.choices(VOCABULARY, k=25)),
        )
        for _ in range(DIFFERENT_LABELS)
    ]
    figures = [plain(Summary().figures(each, material)) for each in made]
    turns = [(task, user) for task in tasks for user in rng.sample(people, task.overlap)]
    assignments = Assignment.objects.bulk_create(
        Assignment(
            task_id=task.pk, queue_id=queue.pk, user_id=user.pk, status=Status.SUBMITTED, lease_until=now
        )
        for task, user in turns
    )
    labels, work = [], []
    for done, ((task, user), assignment) in enumerate(zip(turns, assignments, strict=True)):
        at, which = now - timedelta(days=DAYS * (1 - done / len(turns))), rng.randrange(len(made))
        extract = [task.number * UTTERANCES_A_CLIP + pick for pick in made[which].extract]
        spent = {"assignment_id": assignment.pk, "active_ms": 90_000}
        work.append(Work(**spent, queue_id=queue.pk, user_id=user.pk, rate_id=rate.pk, at=at, labels=1))
        labels.append(
            Label(
                **spent,
                project_id=queue.project_id,
                kind=queue.kind,
                recording_id=task.recording_id,
                clip_id=task.clip_id,
                annotator=user.username,
                content={"extract": extract, "abstract": made[which].abstract},
                figures=figures[which],
                first_stored_at=at,
                submitted_at=at,
                guideline_version=1,
            )
        )
    Label.objects.bulk_create(labels, batch_size=2000)
    Work.objects.bulk_create(work, batch_size=2000)
    queue.tasks.filter(pk__lte=tasks[-1].pk).update(taken=F("overlap"), labelled=F("overlap"))
