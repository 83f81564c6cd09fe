"""Who may be shown a digest of a recording. Every preview and summary is looked up through here."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Assignment, Queue, Status, Task
from annotation.pools import queues_for
from corpus.models import Recording
from workspace.access import Ability, find
from workspace.errors import Forbidden
from workspace.models import User

WITHHELD = (
    "You could still be given this recording to label, so its previews and summaries are hidden from you. "
    "They appear once you have done its tasks, or left the pools of its queues."
)


def could_be_given(user: User, theirs: QuerySet[Queue]) -> Q:
    """The recordings on which a digest could colour this person's own labels in those queues.

    A task with no room counts too, since a lapse, a rejection, gold or a greater overlap can hand it out.
    """
    done = Assignment.objects.filter(task=OuterRef("pk"), user=user, status=Status.SUBMITTED)
    undone = Task.objects.filter(~Exists(done), recording=OuterRef("pk"), queue__in=theirs)
    in_a_pool = Exists(theirs.filter(project=OuterRef("project")))
    return Q(Exists(undone)) | Q(in_a_pool, stream__isnull=False)


def skimmable(user: User, recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    """Annotators get none: the next queue can give them any, and previews show colleagues' labels."""
    reads = Q(project__memberships__user=user, project__memberships__role__in=Ability.READ.value)
    return recordings.filter(reads, ~could_be_given(user, queues_for(user)))


def skimmable_recording(user: User, **lookup: object) -> Recording:
    recording = find(Recording.objects.select_related("project"), user, Ability.READ, **lookup)
    if not skimmable(user, Recording.objects.filter(pk=recording.pk)).exists():
        raise Forbidden(WITHHELD)
    return recording
