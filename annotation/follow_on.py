"""Tasks that build on another kind's label, as chapters do on paragraphs. That label is their basis."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from annotation.kinds.registry import KINDS
from annotation.labels import ranked_labels
from annotation.models import Label, Queue, Task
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
    followed = ranked_labels(project).filter(kind=KINDS[kind].follows).reverse()
    fixed = Task.objects.filter(queue__project=project, queue__kind=kind, basis__isnull=False)
    return dict(followed.values_list("recording_id", "id")) | dict(
        fixed.values_list("recording_id", "basis_id")
    )


def follow_corrections(project: Project, kind: str) -> None:
    """Moves tasks on to their basis's latest revision, where that cannot shift anyone's work."""
    tasks = Task.objects.filter(queue__project=project, queue__kind=kind)
    for old in Label.objects.filter(pk__in=tasks.values("basis"), current=False):
        new = Label.objects.get(
            recording=old.recording_id,
            kind=old.kind,
            annotator=old.annotator,
            first_stored_at=old.first_stored_at,
            current=True,
        )
        built_on = tasks.filter(basis=old)
        if starts_of(old) == starts_of(new) or not built_on.filter(assignments__isnull=False).exists():
            built_on.update(basis=new)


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
