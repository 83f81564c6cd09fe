"""Labels that come with a file. They are checked for shape, never against a queue's rules."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import zip_longest
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.kinds.kind import Importing
from annotation.kinds.registry import DATASET_KINDS
from annotation.labels import bundled_labels
from annotation.models import Label, LabelStatus, RecordingAbstract, Review
from corpus.models import Clip, Recording
from corpus.transcript import AbstractSentence, AnyAnnotation, SummaryAnnotation, Transcript
from workspace.models import Project
from workspace.shapes import plain

Abstracts = dict[str, list[AbstractSentence]]


class Incoming(NamedTuple):
    kind: str
    clip: int | None
    annotation: AnyAnnotation
    content: Any
    figures: Any
    active_ms: int
    basis: Any
    abstracts: Abstracts
    """Its recording's whole abstracts, by annotator."""


def incoming_labels(transcript: Transcript, clip_seconds: int) -> Iterator[Incoming]:
    importing, abstracts = Importing(transcript, clip_seconds), _whole_abstracts(transcript)
    for annotation in transcript.annotations:
        kind = DATASET_KINDS[str(annotation.__struct_config__.tag)]
        labels = list(kind.imported(annotation, importing))
        basis = plain(kind.imported_basis(annotation))
        for clip, label, material in labels:
            figures, active_ms = plain(kind.figures(label, material)), annotation.active_ms // len(labels)
            yield Incoming(kind.name, clip, annotation, plain(label), figures, active_ms, basis, abstracts)


def store_labels(
    project: Project, incoming: list[tuple[Recording, list[Incoming]]], settled: set[int]
) -> list[Label]:
    """Adds the labels that are new, revises those that changed, and returns the new rows.

    `settled` gathers the labels that the files of one run have given, which a later file must not revise.
    """
    incoming = [(recording, labels) for recording, labels in incoming if labels]
    if not incoming:
        return []
    recordings = [recording.pk for recording, _ in incoming]
    clips = Clip.objects.filter(recording__in=recordings).values_list("recording_id", "number", "id")
    clip_ids: dict[tuple[int, int | None], int] = {(recording, number): pk for recording, number, pk in clips}
    stored: defaultdict[tuple[Any, ...], list[Label]] = defaultdict(list)
    reviewed = Exists(Review.objects.filter(label=OuterRef("pk")))
    for label in (
        bundled_labels(project).filter(recording__in=recordings).annotate(reviewed=reviewed).order_by("id")
    ):
        stored[label.recording_id, label.kind, label.clip_id, label.annotator].append(label)

    now = timezone.now()
    rows, superseded = [], []
    for recording, labels in incoming:
        arriving = defaultdict(list)
        for position, each in enumerate(labels):
            clip_id = clip_ids.get((recording.pk, each.clip))
            arriving[recording.pk, each.kind, clip_id, each.annotation.annotator].append((position, each))
        for key, same_person in arriving.items():
            for position, each, previous in _changes(same_person, stored[key], settled):
                superseded += [previous.pk] if previous else []
                rows.append(
                    Label(
                        project_id=project.pk,
                        kind=each.kind,
                        recording_id=recording.pk,
                        clip_id=key[2],
                        annotator=each.annotation.annotator,
                        revision=previous.revision + 1 if previous else 1,
                        **_standing(each.annotation),
                        content=each.content,
                        figures=each.figures,
                        # Imported labels rank in file order, also after one is revised.
                        first_stored_at=previous.first_stored_at
                        if previous
                        else now + timedelta(microseconds=position),
                        submitted_at=each.annotation.submitted_at or now,
                        active_ms=each.active_ms,
                        suggestion_shown=each.annotation.suggestion_shown,
                        model_made=each.annotation.model_made,
                        imported_basis=each.basis,
                    )
                )
        _store_abstracts(recording, labels[0].abstracts)
    Label.objects.filter(pk__in=superseded).update(current=False, independent=False)
    Label.objects.bulk_create(rows)
    if suggested := {row.recording_id for row in rows if row.suggestion_shown}:
        Recording.objects.filter(pk__in=suggested).update(had_suggestions=True)
    settled.update(row.pk for row in rows)
    return rows


def _changes(
    arriving: list[tuple[int, Incoming]], stored: list[Label], settled: set[int]
) -> Iterator[tuple[int, Incoming, Label | None]]:
    """One person's labels that are not stored yet, each with the imported label that it revises."""
    unmatched, new = list(stored), []
    for position, each in arriving:
        if same := next((label for label in unmatched if _is_same(label, each)), None):
            unmatched.remove(same)
            settled.add(same.pk)
        else:
            new.append((position, each))
    revisable = [label for label in unmatched if _is_the_files(label) and label.pk not in settled][: len(new)]
    for (position, each), previous in zip_longest(new, revisable):
        yield position, each, previous


def _is_same(label: Label, incoming: Incoming) -> bool:
    annotation = incoming.annotation
    if label.content != incoming.content or label.model_made != annotation.model_made:
        return False
    stored = status_in_bundle(label), label.suggestion_shown
    return not _is_the_files(label) or stored == (annotation.status, annotation.suggestion_shown)


def _is_the_files(label: Label) -> bool:
    """A file never overwrites what someone submitted, reviewed or adjudicated here."""
    return label.current and not (label.assignment_id or label.edited_by_id or vars(label)["reviewed"])


def status_in_bundle(label: Label) -> str:
    if label.adjudicated:
        return "adjudicated"
    return label.status if label.current else "superseded"


def _standing(annotation: AnyAnnotation) -> dict[str, Any]:
    """The fields of a label that `status_in_bundle` and `after_review` stand for."""
    status = annotation.status
    return {
        "status": status if status in LabelStatus.values else LabelStatus.ACCEPTED,
        "current": status != "superseded",
        "adjudicated": status == "adjudicated",
        "independent": status == "superseded" or not (annotation.after_review or status == "adjudicated"),
    }


def _whole_abstracts(transcript: Transcript) -> Abstracts:
    sentences: Abstracts = defaultdict(list)
    for annotation in transcript.annotations:
        if isinstance(annotation, SummaryAnnotation) and annotation.abstract and not annotation.clips_only:
            sentences[annotation.annotator] += annotation.abstract
    return sentences


def _store_abstracts(recording: Recording, sentences: Abstracts) -> None:
    RecordingAbstract.objects.bulk_create(
        [
            RecordingAbstract(recording=recording, annotator=who, sentences=plain(text))
            for who, text in sentences.items()
        ],
        update_conflicts=True,
        unique_fields=["recording", "annotator"],
        update_fields=["sentences"],
    )
