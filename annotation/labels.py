"""Reading labels."""

from collections.abc import Collection

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from annotation.kinds.registry import JUDGING_KINDS
from annotation.models import Assignment, Label, LabelStatus, Purpose, Status
from corpus.models import Recording
from workspace.access import Ability, can
from workspace.models import Membership, Project

IN_DATASETS = ~Q(kind__in=JUDGING_KINDS)
ACCEPTED = IN_DATASETS & Q(status=LabelStatus.ACCEPTED)


def ranked_labels(project: Project) -> QuerySet[Label]:
    """The accepted labels. The reference comes first: the adjudicated one, else the earliest."""
    return current_labels(project).filter(ACCEPTED)


def ranked_labels_on(recordings: Collection[int]) -> QuerySet[Label]:
    """Told the project as well, SQLite would read all of its labels to find these."""
    return _current(recording__in=recordings).filter(ACCEPTED)


def dataset_labels(project: Project) -> QuerySet[Label]:
    """The current labels, less judgements of models' summaries."""
    return current_labels(project).filter(IN_DATASETS)


def current_labels(project: Project) -> QuerySet[Label]:
    """The latest revision of all real work, whatever review made of it."""
    return _current(project=project)


def independent_labels(project: Project) -> QuerySet[Label]:
    """What agreement counts: each label as its author submitted it, before any edit or feedback."""
    return _work(project).filter(independent=True).order_by("first_stored_at", "id")


def bundled_labels(project: Project) -> QuerySet[Label]:
    """Each label as it stands and, where review changed it, as its author submitted it."""
    return _work(project).filter(Q(current=True) | Q(independent=True)).order_by("first_stored_at", "id")


def beside(label: Label) -> QuerySet[Label]:
    """The current labels of its kind on its clip or recording, from any queue or file.

    Judgements are only of its own task, since another queue's are of other summaries.
    """
    if label.assignment and label.kind in JUDGING_KINDS:
        return _current(assignment__task=label.assignment.task_id)
    return _current(kind=label.kind, recording=label.recording_id, clip=label.clip_id)


def subject_of(title: str, clip: int | None) -> str:
    return title if clip is None else f"{title}, clip {clip}"


def _current(**within: object) -> QuerySet[Label]:
    labels = Label.objects.filter(purpose=Purpose.WORK, current=True, **within)
    return labels.order_by("-adjudicated", "first_stored_at", "id")


def _work(project: Project) -> QuerySet[Label]:
    return Label.objects.filter(project=project, purpose=Purpose.WORK)


def visible_labels(membership: Membership) -> QuerySet[Label]:
    """An annotator sees only their own work."""
    labels = Label.objects.filter(project=membership.project_id)
    return labels if can(membership, Ability.READ) else labels.filter(assignment__user=membership.user_id)


def has_work(recordings: QuerySet[Recording]) -> bool:
    """Whether a label, a draft or an open assignment points at their utterances."""
    in_hand = Assignment.objects.filter(
        Q(status=Status.OPEN, lease_until__gte=Now()) | Q(draft__isnull=False)
    )
    return (
        Label.objects.filter(recording__in=recordings).exists()
        or in_hand.filter(task__recording__in=recordings).exists()
    )
