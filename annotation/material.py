"""What a task shows its annotator."""

from dataclasses import replace
from functools import lru_cache

from annotation.follow_on import basis_of, starts_of
from annotation.judging.lineups import with_lineup
from annotation.kinds.kind import Material
from annotation.kinds.registry import KINDS, shaped_basis
from annotation.models import Assignment, Label, Task
from corpus.models import Recording
from corpus.recordings import decode_utterances, utterances_of


def material_of(task: Task) -> Material:
    if task.clip:
        return Material(decode_utterances(task.clip.utterances), task.recording.language, task.clip.start_ms)
    whole = _whole_recording(task.recording, task.recording.digest)
    return replace(whole, starts=starts_of(task.basis)) if task.basis else whole


def material_given(assignment: Assignment) -> Material:
    """Its task's, with the summaries as they are put before this judge."""
    material = material_of(assignment.task)
    judges = KINDS[assignment.queue.kind].judges
    return with_lineup(material, assignment.task_id, assignment.user_id) if judges else material


def material_behind(label: Label) -> Material:
    """What the label was made on, also where it has no task."""
    if KINDS[label.kind].judges and label.assignment:
        return material_given(label.assignment)
    kind, material = KINDS[label.kind], material_of(Task(recording=label.recording, clip=label.clip))
    basis = shaped_basis(kind, basis_of(label))
    return replace(material, starts=KINDS[kind.follows].starts(basis)) if kind.follows and basis else material


@lru_cache(maxsize=16)
def _whole_recording(recording: Recording, _digest: str) -> Material:
    """Kept, with its stems, because the rules are checked again as a person types."""
    return Material(utterances_of(recording), recording.language)
