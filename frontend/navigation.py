from typing import NamedTuple

from annotation.inbox import unread_count
from annotation.models import Assignment
from workspace.access import Ability, can
from workspace.models import Membership, Role


class Link(NamedTuple):
    section: str
    """Also the name of its address."""
    title: str
    icon: str
    ability: Ability
    waiting: int = 0


GROUPS = [
    [
        Link("overview", "Overview", "home", Ability.BELONG),
        Link("dashboard", "Dashboard", "gauge", Ability.MANAGE),
    ],
    [
        Link("recordings", "Recordings", "list", Ability.READ),
        Link("skim", "Skim", "eye", Ability.READ),
        Link("selection", "Selection", "filter", Ability.READ),
    ],
    [
        Link("queues", "Queues", "inbox", Ability.READ),
        Link("review", "Review", "check", Ability.REVIEW),
        Link("agreement", "Agreement", "chart", Ability.READ),
    ],
    [
        Link("releases", "Releases", "box", Ability.RESEARCH),
        Link("models", "Models", "flask", Ability.RESEARCH),
        Link("jobs", "Jobs", "clock", Ability.RESEARCH),
    ],
    [
        Link("people", "People", "users", Ability.MANAGE),
        Link("pay", "Pay", "wallet", Ability.MANAGE),
        Link("audit-log", "Audit log", "layers", Ability.MANAGE),
        Link("settings", "Settings", "settings", Ability.MANAGE),
    ],
]
OWN_QUEUES = Link("overview", "Your work", "home", Ability.BELONG)
OWN_WORK = Link("own-work", "Your labels", "check", Ability.BELONG)
INBOX = Link("inbox", "Inbox", "inbox", Ability.BELONG)
OWN_EARNINGS = Link("own-earnings", "Your earnings", "wallet", Ability.BELONG)


def navigation(membership: Membership) -> list[list[Link]]:
    groups = [
        links for group in GROUPS if (links := [link for link in group if can(membership, link.ability)])
    ]
    labels = (
        membership.role == Role.ANNOTATOR
        or Assignment.objects.filter(user=membership.user_id, queue__project=membership.project).exists()
    )
    if not labels:
        return groups
    if not can(membership, Ability.READ):
        groups = [[OWN_QUEUES]]
    unread = unread_count(membership.user_id, membership.project)
    return [*groups, [INBOX._replace(waiting=unread), OWN_WORK, OWN_EARNINGS]]
