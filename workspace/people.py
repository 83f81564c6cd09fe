"""Members and their roles."""

import re

from django.db import transaction
from django.db.models import QuerySet

from workspace.errors import Conflict, Forbidden, Refused
from workspace.models import Identity, Membership, Project, Role, User

USERNAME = re.compile(r"\w[\w.@+-]{0,149}")


def projects_not_led_by(lead_id: int) -> QuerySet[Project]:
    led = Membership.objects.filter(user=lead_id, role=Role.LEAD)
    return Project.objects.exclude(pk__in=led.values("project"))


def leads_every_project_of(lead_id: int, person: User) -> bool:
    return not person.memberships.filter(project__in=projects_not_led_by(lead_id)).exists()


def require_guardian(lead: User, person: User) -> None:
    """Whoever can sign in as a person reaches all of that person's projects, so must lead them all."""
    if not leads_every_project_of(lead.pk, person):
        raise Forbidden(
            f"{person.username} also belongs to a project that you do not lead, "
            "so only they can act for their account. Send an invitation, or have them reset by mail.",
            field="username",
        )


def checked_name(username: str) -> str:
    username = User.normalize_username(username.strip())
    if not USERNAME.fullmatch(username):
        raise Refused("A name is letters, digits and . @ + - _ with no spaces.", field="username")
    return username


@transaction.atomic
def add_member(
    project: Project, username: str, role: Role, *, by: User | None = None, only_new: bool = False
) -> Membership:
    """Makes the account if it is new, and changes the role of someone who is a member already."""
    username = checked_name(username)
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
        _step_down(membership)
    membership.role = role
    membership.save()
    return membership


@transaction.atomic
def remove_member(membership: Membership) -> None:
    """Their labels stay. An account left with no project is locked, so that its name is safe to reuse."""
    _step_down(membership)
    user = membership.user
    membership.delete()
    if not user.memberships.exists():
        user.tokens.all().delete()
        end_other_ways_in(user)
        user.email = ""
        user.set_unusable_password()
        user.save()


def end_other_ways_in(user: User) -> None:
    """Whoever was last in the account may have left these behind. Sessions end with the password."""
    user.tokens.filter(from_command=False).delete()
    user.resets.all().delete()
    user.address_checks.all().delete()
    Identity.objects.filter(user=user).delete()


def _step_down(leaving: Membership) -> None:
    leads = Membership.objects.filter(project=leaving.project_id, role=Role.LEAD)
    if list(leads) == [leaving]:
        raise Conflict("A project needs a lead; make someone else a lead first.", field="role")
    leaving.project.invitations.filter(made_by=leaving.user_id).delete()
