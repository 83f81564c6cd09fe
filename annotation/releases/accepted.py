"""A project's labels as a release holds them: the reference first, and under pseudonyms."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from typing import Any

import msgspec

from annotation.kinds.kind import Accepted
from annotation.kinds.registry import KINDS, shaped_basis
from annotation.labels import dataset_labels, independent_labels, ranked_labels
from annotation.models import LabelStatus, RecordingAbstract
from annotation.releases.format import RecordingAbstractRow
from corpus.text.language import language
from workspace.models import Project

Labels = dict[tuple[int, str], list[Accepted[Any]]]
Abstracts = dict[int, list[RecordingAbstractRow]]

NAMING = ("recording__key", "kind", "clip__number", "annotator")
"""The columns of a label that `pseudonyms_for` needs."""


def pseudonyms_for(ranked: Iterable[tuple[Any, ...]]) -> defaultdict[str, str]:
    """Rows start with `NAMING`. People are numbered in an order that ignores when each recording arrived."""
    pseudonyms: defaultdict[str, str] = defaultdict(lambda: f"annotator-{len(pseudonyms) + 1}")
    for row in sorted(ranked, key=lambda row: (row[0], row[1], row[2] or 0)):
        _ = pseudonyms[row[3]]
    return pseudonyms


def unaccepted_labels(project: Project, recordings: Container[int]) -> Counter[tuple[str, str]]:
    """Counts for a release's list of what it left out."""
    reasons = {
        LabelStatus.PENDING.value: "waiting for review",
        LabelStatus.REJECTED.value: "rejected in review",
    }
    rows = (
        dataset_labels(project)
        .filter(status__in=reasons)
        .order_by("status")
        .values_list("recording_id", "status")
    )
    return Counter(("labels", reasons[status]) for recording, status in rows if recording in recordings)


def accepted_work(project: Project) -> tuple[Labels, Abstracts]:
    """Labels by recording and kind, and whole abstracts by recording."""
    rows = ranked_labels(project).values_list(
        *NAMING,
        *("recording_id", "clip_id", "model_made", "content", "figures", "imported_basis"),
        *("assignment__task__basis__content", "assignment__queue", "guideline_version"),
        *("independent", "adjudicated", "suggestion_shown"),
        named=True,
    )
    changed = independent_labels(project).filter(current=False).values_list(*NAMING, "figures")
    as_submitted = {row[:-1]: row[-1] for row in changed}
    pseudonyms = pseudonyms_for(rows)
    labels: Labels = defaultdict(list)
    for row in rows:
        kind, queue = KINDS[row.kind], row.assignment__queue
        labels[row.recording_id, row.kind].append(
            Accepted(
                clip=row.clip__number,
                pseudonym=pseudonyms[row.annotator],
                model_made=row.model_made,
                label=msgspec.convert(row.content, kind.label_shape),
                basis=shaped_basis(kind, row.assignment__task__basis__content or row.imported_basis),
                clip_id=row.clip_id,
                figures=row.figures
                if row.independent
                else None
                if row.adjudicated
                else as_submitted.get(row[: len(NAMING)]),
                guidelines=queue and (queue, row.guideline_version),
                adjudicated=row.adjudicated,
                suggestion_shown=row.suggestion_shown,
            )
        )
    for (recording, name), some in labels.items():
        # An imported label that names no basis is set beside the reference.
        if followed := labels.get((recording, KINDS[name].follows or "")):
            some[:] = [each._replace(basis=each.basis or followed[0].label) for each in some]

    abstracts: Abstracts = defaultdict(list)
    whole = RecordingAbstract.objects.filter(recording__project=project).order_by("recording__key", "id")
    for recording, code, annotator, sentences in whole.values_list(
        "recording_id", "recording__language", "annotator", "sentences"
    ):
        text = language(code).join([sentence["text"] for sentence in sentences])
        abstracts[recording].append(RecordingAbstractRow(pseudonyms[annotator], text))
    return labels, abstracts
