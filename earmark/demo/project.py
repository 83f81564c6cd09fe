"""Loads the demo project through the same functions that people's work goes through."""

import json
from datetime import timedelta
from importlib.resources import files
from pathlib import Path

import msgspec
from django.db import transaction

from annotation.assignments import assign, submit
from annotation.hierarchies.levels import Levels
from annotation.hierarchies.stored import store_hierarchy
from annotation.ingest import Source, ingest
from annotation.queues import NewQueue, open_queue
from annotation.releases.stored import NewRelease, start_release
from earmark.demo.judging import JUDGE, show_judging
from earmark.demo.live import go_live
from earmark.demo.pay import show_pay
from earmark.demo.quality import show_quality
from models_bench.hierarchy.settings import PRESETS
from models_bench.suggestions.choice import SuggestionSettings, set_suggestions
from workspace.audit.log import record_command
from workspace.audit.trail import Trail
from workspace.errors import Refused
from workspace.models import Project, Role, User
from workspace.people import add_member

SLUG = "demo"
# The annotator's link is for an account that has labels already, so that its pages have something to show.
ACCOUNTS = {
    Role.LEAD: "demo-lead",
    Role.ANNOTATOR: "model-a",
    Role.REVIEWER: "demo-reviewer",
    Role.RESEARCHER: "demo-researcher",
}
# Chapters have a pool of their own, so they need a second annotator's link.
CHAPTER_ANNOTATOR = "model-c"
# Starts with practice and the qualification round.
NEWCOMER = "demo-newcomer"

# These seeds leave out of the agreement samples just the tasks that a visitor is to get suggestions on.
QUEUES = [
    NewQueue(kind="summary", overlap=3, sample=0.85, seed=2596),
    NewQueue(kind="paragraphs", sample=0.8, seed=1, pool=["model-a", "model-b"]),
    NewQueue(kind="chapters", sample=1, pool=["model-c", "model-d"]),
]
# Baselines, so that the demo needs no training.
SUGGESTIONS = {
    "summary": SuggestionSettings(model="textrank"),
    "paragraphs": SuggestionSettings(model="yake", segmenter="even"),
}


@transaction.atomic
def load_demo() -> dict[str, User]:
    """An account for each role. Run again, it keeps what was done in the demo meanwhile."""
    project = Project.objects.filter(slug=SLUG).first() or _load_project()
    accounts = {str(role): add_member(project, name, role).user for role, name in ACCOUNTS.items()}
    others = {"chapters": CHAPTER_ANNOTATOR, "newcomer": NEWCOMER, "judge": JUDGE}
    return accounts | {part: add_member(project, name, Role.ANNOTATOR).user for part, name in others.items()}


def _load_project() -> Project:
    folder = Path(str(files("earmark_demo") / "labels.json")).parent
    project = Project.objects.create(slug=SLUG, name="Demo", clip_seconds=120)
    sources = [folder / "recordings.jsonl", *sorted((folder / "media").iterdir())]
    for report in ingest(project, [Source(path, path.name) for path in sources]).files:
        if report.error:
            raise Refused(report.error)

    for name in ("model-a", "model-b", "model-c", "model-d"):
        add_member(project, name, Role.ANNOTATOR)
    labels = json.loads((folder / "labels.json").read_bytes())
    for new in QUEUES:
        queue = open_queue(project, new)
        for label in labels[new.kind]:
            user = User.objects.get(username=label["annotator"])
            task = queue.tasks.get(recording__key=label["recording"], clip__number=label.get("clip"))
            active_ms = label.get("active_seconds", 0) * 1000 or task.recording.duration_ms
            effort = {"active_ms": active_ms, "model_made": True}
            assignment = assign(user, queue, task.pk)
            # No more time counts than has passed since the claim.
            assignment.claimed_at -= timedelta(milliseconds=effort["active_ms"])
            assignment.save(update_fields=["claimed_at"])
            submit(user, assignment.pk, label | effort)
        # Claims skip ahead on the grounds that tasks go out in order, and these did not.
        queue.tasks.filter(clip__isnull=False).update(reopened=True)
    reviewer = add_member(project, ACCOUNTS[Role.REVIEWER], Role.REVIEWER).user
    show_pay(project, reviewer)
    show_quality(project, reviewer)
    _open_the_video(project)
    show_judging(project)
    # Afterwards, so that the ratings queue holds only the summary that was written to be rated.
    _store_summaries(project, folder / "hierarchies.jsonl")
    go_live(project)
    for kind, settings in SUGGESTIONS.items():
        set_suggestions(project.queues.get(kind=kind), settings, None)
    start_release(project, NewRelease(note="Model-written and model-labelled", media=True))
    record_command("earmark demo", "Load the demo project.", Trail(), {"project": SLUG}, finished=True)
    return project


def _store_summaries(project: Project, file: Path) -> None:
    """The file is what `earmark predict hierarchy` printed, so that the demo needs no download."""
    for row in map(json.loads, file.read_bytes().splitlines()):
        recording = project.recordings.get(key=row["recording"])
        store_hierarchy(recording, msgspec.convert(row, Levels), PRESETS["default"].summarizer)


def _open_the_video(project: Project) -> None:
    """So that the first clip a visitor is given has a picture."""
    queue = project.queues.get(kind="summary")
    task = queue.tasks.get(recording__key="lighthouse-painting", labelled=0)
    assign(User.objects.get(username=ACCOUNTS[Role.ANNOTATOR]), queue, task.pk)
