"""Reads a project one recording at a time, so that an export needs little memory and holds no lock."""

from collections.abc import Collection, Iterator
from typing import cast

from django.db.models import F, QuerySet

from annotation.models import Label
from corpus.library import library
from corpus.models import Recording
from corpus.recordings import recognised_of, utterances_of
from corpus.transcript import Split, Transcript, number_speakers
from workspace.models import Project
from workspace.progress import Progress


def contents(
    project: Project,
    chosen: QuerySet[Label],
    kinds: Collection[str],
    replace_speakers: bool,
    progress: Progress,
) -> Iterator[tuple[Recording, Transcript, list[Label]]]:
    """Each label has its `clip_number`, and as `task_basis` the content of the label that it was made on."""
    recordings = list(library(project))
    labels = chosen.defer("figures").annotate(
        clip_number=F("clip__number"), task_basis=F("assignment__task__basis__content")
    )
    for done, recording in enumerate(recordings):
        progress.advance("Exporting", done, len(recordings))
        # One that was erased meanwhile has none.
        if utterances := utterances_of(recording):
            recognised = recognised_of(recording)
            if replace_speakers:
                number_speakers([*utterances, *recognised.utterances])
            transcript = Transcript(
                id=recording.key,
                language=recording.language,
                duration_ms=recording.duration_ms,
                utterances=utterances,
                title=recording.title,
                description=recording.description,
                group=recording.group,
                split=cast(Split, vars(recording)["split"] or recording.declared_split) or None,
                source_url=recording.source_url,
                licence=recording.licence,
                media=recording.media_name,
                transcribed_by=recording.transcribed_by,
                recognised_by=recognised.by,
                recognised=recognised.utterances,
                clip_seconds=project.clip_seconds,
            )
            # Given the kind too, SQLite would scan all the project's labels of it for each recording.
            its_labels: list[Label] = [
                label for label in labels.filter(recording=recording) if label.kind in kinds
            ]
            yield recording, transcript, its_labels
