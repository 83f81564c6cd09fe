"""A whole project as a bundle. Ingesting it gives the same recordings, splits, labels and agreement."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct, structs

from annotation.exports.contents import contents
from annotation.imported_labels import status_in_bundle
from annotation.kinds.registry import DATASET_KINDS, shaped_basis
from annotation.labels import bundled_labels
from annotation.models import Label, RecordingAbstract
from corpus.readers.bundle import bundle_line
from corpus.transcript import AbstractSentence, AnyAnnotation, SummaryAnnotation
from workspace.models import Project
from workspace.progress import QUIET, Progress


class BundleOptions(Struct, forbid_unknown_fields=True):
    replace_speakers: bool = False
    """Number each recording's speakers. Names that are spoken in the text stay."""


def export_bundle(project: Project, options: BundleOptions, progress: Progress = QUIET) -> Iterator[bytes]:
    length = project.clip_seconds
    for recording, transcript, labels in contents(
        project, bundled_labels(project), DATASET_KINDS, options.replace_speakers, progress
    ):
        transcript.annotations = (
            *(_annotation(label, length) for label in labels),
            *(_whole_abstract(each, length) for each in recording.abstracts.order_by("id")),
        )
        yield bundle_line(transcript)


def _annotation(label: Label, clip_seconds: int) -> AnyAnnotation:
    kind, selected = DATASET_KINDS[label.kind], vars(label)
    basis = selected["task_basis"] or label.imported_basis
    annotation = kind.exported(
        msgspec.convert(label.content, kind.label_shape),
        selected["clip_number"],
        clip_seconds,
        shaped_basis(kind, basis),
    )
    return structs.replace(
        annotation,
        annotator=label.annotator,
        submitted_at=label.submitted_at,
        active_ms=label.active_ms,
        model_made=label.model_made,
        suggestion_shown=label.suggestion_shown,
        status=status_in_bundle(label),
        after_review=not (label.independent or label.adjudicated),
    )


def _whole_abstract(abstract: RecordingAbstract, clip_seconds: int) -> SummaryAnnotation:
    """It covers no clip, so it makes no label."""
    sentences = msgspec.convert(abstract.sentences, tuple[AbstractSentence, ...])
    return SummaryAnnotation(
        annotator=abstract.annotator, abstract=sentences, clips=(), clip_seconds=clip_seconds
    )
