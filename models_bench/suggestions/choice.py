"""A lead's settings for a queue's suggestions, and how they stand."""

from typing import Annotated

from django.db import transaction
from django.db.models import F
from msgspec import Meta, Struct, structs

from annotation.models import Queue, Suggester, Suggestion
from annotation.suggestions.protection import Protection, protected_counts
from annotation.suggestions.stored import refresh_suggestions, usable_tasks
from models_bench.registry import require_installed
from models_bench.suggestions.sources import CURRENT, boards_of, resolve
from workspace.errors import Refused
from workspace.jobs.lifecycle import cancel_job
from workspace.models import User
from workspace.shapes import Id, Name


class SuggestionSettings(Struct, forbid_unknown_fields=True, kw_only=True):
    model: Id | Name | None = None
    """For extracts or keyphrases: a run's id, a baseline's name, or `current` to follow retraining."""
    segmenter: Id | Name | None = None
    """The same, for where paragraphs or chapters start. Without it they are cut evenly."""
    show: bool = True
    """Whether annotators are shown the suggestions. With no model and no segmenter, there are none."""
    by_doubt: bool = False
    """Hand out first the clips that a ranker is least sure of, and likely chit-chat last."""
    control_share: Annotated[float, Meta(ge=0.05, le=0.95)] = 0.2
    """The share that goes without. It is also what keeps a missing suggestion from giving gold away."""
    second_share: Annotated[float, Meta(ge=0, le=1)] = 0
    """The share, with and without, that a second person labels unaided, so that agreement can be compared."""


class SuggestionState(SuggestionSettings, kw_only=True):
    made_by: str
    """Empty until the job has run, and while there is no current run to follow."""
    job: int | None
    """Null once it has caught up."""
    ready: int
    """Tasks with no label yet that have a suggestion. The control share is among them."""
    waiting: int
    """Those that could have one, and have none yet."""
    protected: dict[Protection, int]


def suggester_of(queue: Queue) -> Suggester | None:
    return Suggester.objects.filter(queue=queue).select_related("job").first()


def state_of(queue: Queue) -> SuggestionState:
    suggester, settings = suggester_of(queue), SuggestionSettings()
    if suggester:
        settings = SuggestionSettings(
            model=suggester.model,
            segmenter=suggester.segmenter,
            show=queue.suggests,
            by_doubt=queue.by_doubt,
            control_share=suggester.control_share,
            second_share=suggester.second_share,
        )
    unlabelled = usable_tasks(queue).filter(labelled=0)
    ready = unlabelled.filter(suggestion__edition=F("edition")).count()
    return SuggestionState(
        **structs.asdict(settings),
        made_by=suggester.made_by if suggester else "",
        job=suggester.job_id if suggester else None,
        ready=ready,
        waiting=unlabelled.count() - ready,
        protected=protected_counts(queue),
    )


@transaction.atomic
def set_suggestions(queue: Queue, settings: SuggestionSettings, by: User | None) -> None:
    """Another model's suggestions go at once. The same settings again restart a job that had stopped."""
    _check(queue, settings)
    chosen = settings.model, settings.segmenter
    earlier = suggester_of(queue)
    if earlier and (earlier.model, earlier.segmenter) != chosen:
        if earlier.job and earlier.job.unfinished:
            cancel_job(earlier.job)
        Suggestion.objects.filter(task__queue=queue).delete()
        earlier.delete()
    is_on = chosen != (None, None)
    queue.suggests, queue.by_doubt = is_on and settings.show, settings.by_doubt
    queue.save(update_fields=["suggests", "by_doubt"])
    if is_on:
        fields = ("model", "segmenter", "control_share", "second_share")
        Suggester.objects.update_or_create(
            queue=queue, defaults={name: getattr(settings, name) for name in fields}
        )
        refresh_suggestions(Queue.objects.filter(pk=queue.pk), by)


def _check(queue: Queue, settings: SuggestionSettings) -> None:
    boards, has_doubt = boards_of(queue), False
    for field in ("model", "segmenter"):
        if (choice := getattr(settings, field)) is None:
            continue
        if field not in boards:
            raise Refused(f"This kind of task takes no {field}.", field=field)
        source = resolve(queue.project, boards[field], choice)
        if source is None and choice != CURRENT:
            raise Refused(
                f"Choose a baseline or a finished run of this project that can suggest {boards[field]}.",
                field=field,
            )
        if source and source.run:
            require_installed(source.run.model)
        has_doubt = source.has_doubt if source else boards[field].task == "summaries"
    if settings.by_doubt and not has_doubt:
        raise Refused(
            "Only a ranker says how sure it is, so only its run can order a queue.", field="by_doubt"
        )
