"""Gathers what goes into a release, and describes it in the card and the Croissant file."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from msgspec import Struct

from annotation.kinds.kind import Accepted, ClipFacts, Measured
from annotation.kinds.registry import DATASET_KINDS
from annotation.models import Guidelines
from annotation.releases.card import Source, Work, card, description_of
from annotation.releases.croissant import croissant
from annotation.releases.format import CARD, CROISSANT, Manifest
from corpus.models import Recording
from corpus.transcript import Split
from workspace.models import Project


class Description:
    def __init__(self, project: Project, replaced_speakers: bool) -> None:
        self._project, self._replaced_speakers = project, replaced_speakers
        self._sources: list[Source] = []
        self._clips: dict[int, ClipFacts] = {}
        self._labels: defaultdict[str, list[tuple[str, Accepted[Any]]]] = defaultdict(list)

    def add_recording(
        self, recording: Recording, split: Split, recognised_by: str, clips: Mapping[int, ClipFacts]
    ) -> None:
        self._clips.update(clips)
        self._sources.append(
            Source(
                id=recording.key,
                title=recording.title,
                url=recording.source_url,
                licence=recording.licence,
                language=recording.language,
                duration_ms=recording.duration_ms,
                estimated_utterances=recording.estimated_count,
                split=split,
                transcribed_by=recording.transcribed_by,
                recognised_by=recognised_by,
            )
        )

    def add_labels(self, kind: str, key: str, labels: list[Accepted[Any]], rows: Collection[Struct]) -> None:
        """Only the labels that are in `rows` count. A whole recording's have no clip, nor have its rows."""
        clips = {getattr(row, "clip", None) for row in rows}
        self._labels[kind] += [(key, label) for label in labels if label.clip in clips]

    def files(
        self, manifest: Manifest, row_shapes: Mapping[str, type[Struct]], works: list[Work]
    ) -> dict[str, bytes]:
        sources = self._sources
        languages = sorted({source.language for source in sources})
        licences = sorted({source.licence for source in sources} - {""})
        return {
            CARD: card(manifest, sources, works, self._replaced_speakers),
            CROISSANT: croissant(manifest, row_shapes, description_of(sources, works), languages, licences),
        }

    def works(self) -> Iterator[Work]:
        texts = Guidelines.objects.filter(queue__project=self._project).order_by("id")

        for kind in DATASET_KINDS.values():
            if labels := self._labels[kind.name]:
                measured = [
                    Measured(key, each.clip_id, each.pseudonym, each.figures, each.suggestion_shown)
                    for key, each in labels
                    if each.figures is not None
                ]

                seen = {each.guidelines for _, each in labels}
                followed = [text.markdown for text in texts if (text.queue_id, text.version) in seen]
                yield Work(
                    kind,
                    [each for _, each in labels],
                    kind.agreement(measured, self._clips),
                    list(dict.fromkeys(followed)),
                )
