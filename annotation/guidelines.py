"""The versions of a queue's guidelines, and who has read which."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max

from annotation.models import GuidelinesRead, Label, Queue
from annotation.pools import pool_of
from workspace.errors import Refused
from workspace.models import User

# Between Markdown's paragraphs, and before each item of a list.
BETWEEN_PASSAGES = re.compile(r"\n\s*\n|\n(?=[-*+] |\d+\. )")


class Change(NamedTuple):
    added: bool
    markdown: str


def guidelines_of(queue: Queue, version: int | None = None) -> str | None:
    """The current ones, unless a version is given."""
    texts = queue.guidelines.filter(version=queue.guideline_version if version is None else version)
    return texts.values_list("markdown", flat=True).first()


def changes_between(old: str, new: str) -> list[Change]:
    """The passages that were taken out or put in, in order."""
    before, after = (
        [each.strip() for each in BETWEEN_PASSAGES.split(text) if each.strip()] for text in (old, new)
    )
    return [
        Change(added, passage)
        for action, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes()
        if action != "equal"
        for added, passages in ((False, before[start:end]), (True, after[new_start:new_end]))
        for passage in passages
    ]


def version_read(queue: Queue, user: User) -> int:
    return (
        GuidelinesRead.objects.filter(queue=queue, user=user).values_list("version", flat=True).first() or 0
    )


def yet_to_read(queue: Queue) -> list[str]:
    """Those of the pool who have not read the current version."""
    readers = GuidelinesRead.objects.filter(queue=queue, version=queue.guideline_version).values("user")
    return list(pool_of(queue).exclude(pk__in=readers).values_list("username", flat=True))


@transaction.atomic
def mark_read(queue: Queue, user: User, version: int) -> None:
    if version > queue.guideline_version:
        raise Refused(f"The guidelines have no version {version}.", field="version")
    if version > version_read(queue, user):
        GuidelinesRead.objects.update_or_create(queue=queue, user=user, defaults={"version": version})


def version_known(queue: Queue, user: User) -> int:
    """The last that they read, else the last that they worked under. It is 0 for a newcomer."""
    theirs = Label.objects.filter(assignment__queue=queue, assignment__user=user)
    return version_read(queue, user) or theirs.aggregate(last=Max("guideline_version"))["last"] or 0
