"""Who may do what. Every look-up for a caller goes through here, so it fetches and checks together."""

from enum import Enum
from typing import TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model, QuerySet

from workspace.audit.trail import note
from workspace.compiled import Compiled
from workspace.errors import Forbidden, NotFound
from workspace.models import Membership, Project, Role, User
from workspace.wording import listed

Owned = TypeVar("Owned", bound=Model)


class Ability(Enum):
    """Each value is the roles that have it."""

    BELONG = (Role.ANNOTATOR, Role.REVIEWER, Role.LEAD, Role.RESEARCHER)
    READ = (Role.REVIEWER, Role.LEAD, Role.RESEARCHER)
    """See the recordings, everyone's labels and agreement."""
    REVIEW = (Role.REVIEWER, Role.LEAD)
    """Review and adjudicate labels, and answer annotators' questions."""
    RESEARCH = (Role.LEAD, Role.RESEARCHER)
    """Plan splits, release, train and score."""
    MANAGE = (Role.LEAD,)
    """Change the people, recordings, queues and settings."""


def can(membership: Membership, ability: Ability) -> bool:
    return membership.role in ability.value


def membership_in(user: User, slug: str, ability: Ability) -> Membership:
    membership = _membership.first(user.pk, slug)
    if membership is None:
        raise NotFound("There is no such project.")
    if not can(membership, ability):
        raise Forbidden(f"This is for {listed(role + 's' for role in ability.value)} only.")
    note(membership.project)
    return membership


@Compiled
def _membership(user: int, slug: str) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user, project__slug=slug).select_related("project")


def project_for(user: User, slug: str, ability: Ability) -> Project:
    return membership_in(user, slug, ability).project


def find(rows: QuerySet[Owned], user: User, ability: Ability, **lookup: object) -> Owned:
    """The row, if it belongs to a project in which the caller has the ability."""
    theirs = rows.filter(project__memberships__user=user, project__memberships__role__in=ability.value)
    try:
        row = theirs.get(**lookup)
    except ObjectDoesNotExist:
        raise NotFound(f"There is no such {rows.model._meta.verbose_name}.") from None
    note(row)
    return row
