"""Inviting someone to a project."""

from datetime import timedelta
from typing import Annotated

from django.db import transaction
from msgspec import Meta, Struct

from workspace import links, mail
from workspace.credentials import choose_password
from workspace.errors import Conflict
from workspace.models import Delivery, Invitation, Membership, Project, Role, User
from workspace.people import checked_name

LIFETIME = timedelta(days=7)
NAME_TAKEN = "That name is taken. Choose another, or sign in if it is yours."


class NewInvitation(Struct, forbid_unknown_fields=True):
    recipient: Annotated[str, Meta(max_length=254, pattern=r"\S")]
    """Their mail address, or any name by which you will know the invitation."""
    role: Role = Role.ANNOTATOR
    by_mail: bool = False


def invite(project: Project, new: NewInvitation, by: User, origin: str) -> tuple[Invitation, str | None]:
    invitation = Invitation(project=project, role=new.role, recipient=new.recipient.strip())
    return invitation, renew(invitation, new.by_mail, by, origin)


@transaction.atomic
def renew(invitation: Invitation, by_mail: bool, by: User, origin: str) -> str | None:
    """Gives the link, unless it is mailed: then nobody else sees it, so using it proves the address."""
    if by_mail:
        mail.checked_address(invitation.recipient, "recipient")
    invitation.made_by, invitation.delivery = by, Delivery.SENDING if by_mail else Delivery.BY_HAND
    link = f"{origin}/invitation/{links.issue(invitation, LIFETIME)}/"
    if not by_mail:
        return link
    mail.in_background(lambda: _deliver(invitation, link))
    return None


def _deliver(invitation: Invitation, link: str) -> None:
    sent = mail.send(invitation.recipient, "invitation", invitation=invitation, link=link)
    Invitation.objects.filter(digest=invitation.digest).update(
        delivery=Delivery.SENT if sent else Delivery.FAILED
    )


def invitation_for(key: str) -> Invitation:
    return links.look_up(Invitation.objects.select_related("project", "made_by"), key)


def newcomer(username: str, password: str | None) -> User:
    """An account that is not stored yet. It has no password if it is for single sign-on."""
    user = User(username=checked_name(username))
    _require_free(user.username)
    if password is None:
        user.set_unusable_password()
    else:
        choose_password(user, password)
    return user


@transaction.atomic
def accept(invitation: Invitation, user: User) -> Membership:
    links.use_up(invitation)
    if user.pk is None:
        _require_free(user.username)
        # An existing account keeps its address: a lead could have mailed the link to themselves first.
        user.email = "" if invitation.delivery == Delivery.BY_HAND else invitation.recipient
        user.save()
    if user.memberships.filter(project=invitation.project).exists():
        raise Conflict(f"You are in {invitation.project.name} already, as {user.username}.")
    return Membership.objects.create(project=invitation.project, user=user, role=invitation.role)


def _require_free(username: str) -> None:
    if User.objects.named(username).exists():
        raise Conflict(NAME_TAKEN, field="username")
