"""Who may work in which queue, and what that lets them hear."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Assignment, Queue
from corpus.models import Recording
from workspace.access import Ability, find
from workspace.models import Membership, Role, User


def pool_of(queue: Queue) -> QuerySet[User]:
    members = queue.project.memberships
    chosen = (
        members.filter(role=Role.ANNOTATOR)
        if queue.all_annotators
        else members.filter(user__pooled_queues=queue)
    )
    return User.objects.filter(memberships__in=chosen).order_by("username")


def queues_for(user: User) -> QuerySet[Queue]:
    """The queues whose pool holds this person."""
    named = Exists(Queue.pool.through.objects.filter(queue=OuterRef("pk"), user=user))
    as_annotator = Q(all_annotators=True, project__memberships__role=Role.ANNOTATOR)
    return Queue.objects.filter(Q(project__memberships__user=user) & (as_annotator | named))


def playable_recording(user: User, recording_id: int) -> Recording:
    """An annotator can play only the recordings that they have been given a task in."""
    given = Exists(Assignment.objects.filter(user=user, task__recording=OuterRef("pk")))
    reads_all = Exists(
        Membership.objects.filter(user=user, project=OuterRef("project"), role__in=Ability.READ.value)
    )
    return find(Recording.objects.filter(reads_all | given), user, Ability.BELONG, pk=recording_id)
