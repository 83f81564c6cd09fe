"""Changes to a project's members, which reach the tasks that they hold."""

from annotation import slots
from annotation.models import Assignment, Status
from annotation.pools import queues_for
from annotation.sharing import follow_pool
from workspace import people
from workspace.database import atomic_in_turn
from workspace.models import Membership, Project, Role, User


@atomic_in_turn()
def set_role(project: Project, username: str, role: Role, *, by: User, only_new: bool = False) -> Membership:
    membership = people.add_member(project, username, role, by=by, only_new=only_new)
    _free_claims_out_of_reach(project, membership.user)
    return membership


@atomic_in_turn()
def remove_member(membership: Membership) -> None:
    """Their claims are free at once. Their labels and drafts stay."""
    people.remove_member(membership)
    _free_claims_out_of_reach(membership.project, membership.user)


def _free_claims_out_of_reach(project: Project, user: User) -> None:
    theirs = Assignment.objects.filter(user=user, queue__project=project)
    slots.free(theirs.exclude(queue__in=queues_for(user)), Status.LAPSED)
    for queue in project.queues.all():
        follow_pool(queue)
