"""Tasks that build on another kind's label, as chapters do on paragraphs. That label is their basis."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import Q
from msgspec import Struct

from annotation.kinds.registry import KINDS
from annotation.labels import ranked_labels
from annotation.models import Label, LabelStatus, Queue, Task
from workspace.models import Project


class Notice(Struct):
    """What only those who can read the basis may be told about a label."""

    label: int
    recording: str
    title: str
    annotator: str
    repeated_phrases: list[str]
    basis_is_outdated: bool


def bases(project: Project, kind: str) -> dict[int, int]:
    """Each recording's basis: the one that its tasks have already, else its reference label."""
    fixed = Task.objects.filter(queue__project=project, queue__kind=kind, basis__isnull=False)
    return _references(project, kind) | dict(fixed.values_list("recording_id", "basis_id"))


def follow_corrections(project: Project, kind: str) -> None:
    """Moves tasks on to their recording's reference label, where that cannot shift anyone's work."""
    tasks = Task.objects.filter(queue__project=project, queue__kind=kind)
    references = _references(project, kind)
    for recording, old_id in set(tasks.filter(basis__isnull=False).values_list("recording_id", "basis_id")):
        if references.get(recording) == old_id:
            continue
        old, built_on = Label.objects.get(pk=old_id), tasks.filter(basis=old_id)
        in_use = built_on.filter(Q(assignments__isnull=False) | Q(is_gold=True)).exists()
        if recording in references:
            new = Label.objects.get(pk=references[recording])
            if starts_of(old) == starts_of(new) or not in_use:
                built_on.update(basis=new)
        elif old.status == LabelStatus.REJECTED and not in_use:
            # They join their queues again once the recording has an accepted label.
            built_on.delete()


def _references(project: Project, kind: str) -> dict[int, int]:
    followed = ranked_labels(project).filter(kind=KINDS[kind].follows)
    return dict(followed.reverse().values_list("recording_id", "id"))


def basis_of(label: Label) -> Any:
    """The content of the label that this one was made on, where that is known."""
    basis = label.assignment.task.basis if label.assignment else None
    return basis.content if basis else label.imported_basis


def starts_of(label: Label) -> tuple[int, ...]:
    return KINDS[label.kind].starts(_shaped(label))


def overlapping_phrases(label: Label) -> set[str]:
    """Its phrases that repeat those of its basis."""
    kind, assignment = KINDS[label.kind], label.assignment
    if kind.follows is None:
        return set()
    if assignment:
        basis, rules = assignment.task.basis, msgspec.convert(assignment.queue.rules, kind.rules_shape)
    else:
        followed = ranked_labels(label.project).filter(recording=label.recording_id, kind=kind.follows)
        basis, rules = followed.first(), kind.rules_shape()
    return kind.echoes(_shaped(label), _shaped(basis), label.recording.language, rules) if basis else set()


def basis_is_outdated(label: Label) -> bool:
    basis = label.assignment.task.basis if label.assignment else None
    return basis is not None and not basis.current


def notices(queue: Queue) -> Iterator[Notice]:
    if KINDS[queue.kind].follows is None:
        return
    labels = ranked_labels(queue.project).filter(assignment__queue=queue)
    for label in labels.select_related("recording", "assignment__queue", "assignment__task__basis"):
        repeated, outdated = sorted(overlapping_phrases(label)), basis_is_outdated(label)
        if repeated or outdated:
            yield Notice(
                label.pk, label.recording.key, label.recording.title, label.annotator, repeated, outdated
            )


def _shaped(label: Label) -> Any:
    return msgspec.convert(label.content, KINDS[label.kind].label_shape)
