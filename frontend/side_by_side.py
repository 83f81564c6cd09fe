"""Labels of one task in columns beside its transcript, for any kind of task."""

from typing import NamedTuple

import msgspec

from annotation.kinds.registry import KINDS
from annotation.labels import subject_of
from annotation.material import material_behind
from annotation.models import Label
from corpus.transcript import Utterance
from frontend.views.recordings import listening_data


class Column(NamedTuple):
    name: str
    label: Label
    text: str


class Row(NamedTuple):
    utterance: Utterance
    marks: list[str]

    @property
    def is_marked(self) -> bool:
        return any(self.marks)


class Sheet(NamedTuple):
    subject: str
    language: str
    columns: list[Column]
    rows: list[Row]
    listening: dict[str, object]


def side_by_side(subject: Label, named: list[tuple[str, Label]]) -> Sheet:
    """All the labels are of the kind and the clip or recording of `subject`."""
    kind, recording, clip = KINDS[subject.kind], subject.recording, subject.clip
    material = material_behind(subject)
    shown = [
        kind.shown(
            msgspec.convert(label.content, kind.label_shape),
            material_behind(label) if kind.judges else material,
        )
        for _, label in named
    ]
    stretch = (clip.start_ms, clip.playing_end_ms) if clip else (0, recording.duration_ms)
    return Sheet(
        subject_of(recording.title, clip.number if clip else None),
        recording.language,
        [Column(name, label, each.text) for (name, label), each in zip(named, shown, strict=True)],
        [
            Row(utterance, [each.marks.get(utterance.index, "") for each in shown])
            for utterance in material.utterances
        ],
        listening_data(recording, *stretch, []),
    )
