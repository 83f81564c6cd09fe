"""Who may work in which queue, and what that lets them hear."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.judging.apart import is_kept_out, judges_kept_out
from annotation.kinds.registry import KINDS
from annotation.models import Assignment, Decision, Queue
from corpus.models import Recording
from workspace.access import Ability, find
from workspace.models import Membership, Project, Role, User


def pool_of(queue: Queue) -> QuerySet[User]:
    return chosen_for(queue).exclude(pk__in=kept_apart(queue)).order_by("username")


def chosen_for(queue: Queue) -> QuerySet[User]:
    """The pool, before anyone is kept apart."""
    members = queue.project.memberships
    chosen = (
        members.filter(role=Role.ANNOTATOR)
        if queue.all_annotators
        else members.filter(user__pooled_queues=queue)
    )
    return User.objects.filter(memberships__in=chosen)


def admitted_to(queue: Queue) -> QuerySet[User]:
    """Those of the pool who may do its real work."""
    if not queue.screened:
        return pool_of(queue)
    return pool_of(queue).filter(admissions__queue=queue, admissions__decision=Decision.ADMITTED)


def kept_apart(queue: Queue) -> set[int]:
    """Those whose labels in this queue would be coloured by what they see in another."""
    return on_the_other_side(queue) | judges_kept_out(queue)


def is_kept_apart(user: User, queue: Queue) -> bool:
    return user.pk in on_the_other_side(queue) or is_kept_out(queue, user.pk)


def on_the_other_side(queue: Queue) -> set[int]:
    """Those on the other side of a kind that follows another, whose phrases would be coloured by it.

    A person is on a side once they are named in one of its pools or have claimed one of its tasks.
    """
    follows = KINDS[queue.kind].follows if queue.apart else None
    followers = [kind.name for kind in KINDS.values() if kind.follows == queue.kind]
    if not (follows or followers):
        return set()
    others = Queue.objects.filter(
        Q(kind=follows) | Q(kind__in=followers, apart=True), project=queue.project_id
    )
    named = User.objects.filter(pooled_queues__in=others).values_list("id", flat=True)
    return {*named, *Assignment.objects.filter(queue__in=others).values_list("user_id", flat=True).distinct()}


def workable_queues(user: User, project: Project) -> list[Queue]:
    return [queue for queue in queues_for(user).filter(project=project) if not is_kept_apart(user, queue)]


def queues_for(user: User | int) -> QuerySet[Queue]:
    """The queues that are open to this person, before anyone is kept apart."""
    named = Exists(Queue.pool.through.objects.filter(queue=OuterRef("pk"), user=user))
    as_annotator = Q(all_annotators=True, project__memberships__role=Role.ANNOTATOR)
    return Queue.objects.filter(Q(project__memberships__user=user) & (as_annotator | named))


def guided_queue(user: User, queue_id: int) -> Queue:
    """A queue whose guidelines the person may read."""
    return queues_for(user).filter(pk=queue_id).first() or find(
        Queue.objects.all(), user, Ability.READ, pk=queue_id
    )


def playable_recording(user: User, recording_id: int) -> Recording:
    """An annotator can play only the recordings that they have been given a task in."""
    given = Exists(Assignment.objects.filter(user=user, task__recording=OuterRef("pk")))
    reads_all = Exists(
        Membership.objects.filter(user=user, project=OuterRef("project"), role__in=Ability.READ.value)
    )
    return find(Recording.objects.filter(reads_all | given), user, Ability.BELONG, pk=recording_id)
