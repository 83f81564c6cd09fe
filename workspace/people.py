"""Members and their roles."""

import re

from django.db import transaction

from workspace.errors import Conflict, Forbidden, Refused
from workspace.models import Membership, Project, Role, User

USERNAME = re.compile(r"\w[\w.@+-]{0,149}")


def leads_every_project_of(lead_id: int, person: User) -> bool:
    led = Project.objects.filter(memberships__user=lead_id, memberships__role=Role.LEAD)
    return not person.memberships.exclude(project__in=led).exists()


def require_guardian(lead: User, person: User) -> None:
    """Whoever can sign in as a person reaches all of that person's projects, so must lead them all."""
    if not leads_every_project_of(lead.pk, person):
        raise Forbidden(
            f"{person.username} also belongs to a project that you do not lead, "
            "so ask whoever runs the server to use `earmark user`.",
            field="username",
        )


@transaction.atomic
def add_member(
    project: Project, username: str, role: Role, *, by: User | None = None, only_new: bool = False
) -> Membership:
    """Makes the account if it is new, and changes the role of someone who is a member already."""
    username = User.normalize_username(username.strip())
    if not USERNAME.fullmatch(username):
        raise Refused("A name is letters, digits and . @ + - _ with no spaces.", field="username")
    user = User.objects.named(username).first()
    if user is None:
        user = User(username=username)
        user.set_unusable_password()
        user.save()
    membership = project.memberships.filter(user=user).first()
    if membership is None:
        if by:
            require_guardian(by, user)
        return Membership.objects.create(project=project, user=user, role=role)
    if only_new:
        raise Conflict(f"{user.username} is a member already, as {membership.role}.", field="username")
    if role != Role.LEAD:
        _keep_a_lead(membership)
    membership.role = role
    membership.save()
    return membership


@transaction.atomic
def remove_member(membership: Membership) -> None:
    """Their labels stay. An account left with no project is locked, so that its name is safe to reuse."""
    _keep_a_lead(membership)
    user = membership.user
    membership.delete()
    if not user.memberships.exists():
        user.tokens.all().delete()
        user.set_unusable_password()
        user.save()


def _keep_a_lead(leaving: Membership) -> None:
    leads = Membership.objects.filter(project=leaving.project_id, role=Role.LEAD)
    if list(leads) == [leaving]:
        raise Conflict("A project needs a lead; make someone else a lead first.", field="role")
