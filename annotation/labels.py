"""Reading labels."""

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from annotation.models import Assignment, Label, Status
from corpus.models import Recording
from workspace.access import Ability, can
from workspace.models import Membership, Project


def ranked_labels(project: Project) -> QuerySet[Label]:
    """The current revision of each label, earliest first."""
    return Label.objects.filter(project=project, current=True).order_by("first_stored_at", "id")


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
