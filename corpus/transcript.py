"""A recording as plain values: what readers return, clips store and models read."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)

Standing = Literal["accepted", "pending", "rejected", "superseded", "adjudicated"]
"""`superseded` is an author's own version of a label that was changed in review. Only agreement counts it."""

DEFAULT_CLIP_SECONDS = 300


class Word(Struct, array_like=True, gc=False):
    start_ms: int
    end_ms: int
    text: str


class Utterance(Struct, omit_defaults=True, gc=False):
    index: int
    """Position in the recording, from 0. Labels point at this."""
    start_ms: int
    end_ms: int
    text: str
    word_count: int
    speaker: str = ""
    words: tuple[Word, ...] = ()
    estimated: bool = False
    """The source gave no usable times, so these were filled in."""


class AbstractSentence(Struct, omit_defaults=True):
    text: str
    utterances: tuple[int, ...] = ()
    clip: int | None = None


class Segment(Struct, omit_defaults=True):
    first: int
    keyphrases: tuple[str, ...] = ()
    off_topic: bool = False


class Annotation(Struct, omit_defaults=True, kw_only=True, tag_field="task"):
    """Labels that came with a file."""

    annotator: str = "imported"
    submitted_at: datetime | None = None
    active_ms: int = 0
    model_made: bool = False
    suggestion_shown: bool = False
    status: Standing = "accepted"
    after_review: bool = False
    """It was edited by a reviewer or reworked on their feedback, so agreement leaves it out."""


class SummaryAnnotation(Annotation, tag="summary", kw_only=True):
    extract: tuple[int, ...] = ()
    abstract: tuple[AbstractSentence, ...] = ()
    clips: tuple[int, ...] | None = None
    """The clips that were labelled, cut every `clip_seconds`. None means all of them."""
    clip_seconds: int | None = None
    clips_only: bool = False
    """The abstract is only its clips', so it is not kept as the recording's too."""


class ParagraphsAnnotation(Annotation, tag="paragraphs", kw_only=True):
    segments: tuple[Segment, ...]


class ChaptersAnnotation(Annotation, tag="chapters", kw_only=True):
    segments: tuple[Segment, ...]
    paragraphs: tuple[Segment, ...] = ()
    """Those that the chapters were made on, where that is known."""


AnyAnnotation = SummaryAnnotation | ParagraphsAnnotation | ChaptersAnnotation


class Transcript(Struct, kw_only=True):
    """One recording, checked and complete: every utterance has times, and labels point inside it."""

    id: str
    language: str
    duration_ms: int
    utterances: list[Utterance]
    title: str = ""
    description: str = ""
    group: str = ""
    split: Split | None = None
    source_url: str = ""
    licence: str = ""
    media: str = ""
    """The name of its media file, where the source gives one."""
    transcribed_by: str = ""
    """The model that made `utterances`, where one is known to have."""
    recognised_by: str = ""
    recognised: list[Utterance] = []
    """What the model `recognised_by` heard, beside `utterances`. No label points at these."""
    clip_seconds: int | None = None
    """The clip length of the project that it was exported from."""
    annotations: tuple[AnyAnnotation, ...] = ()
    line: int | None = None
    """Where it starts in a file that holds several recordings."""


def number_speakers(utterances: Iterable[Utterance]) -> None:
    """Replaces each speaker's name with a number, in the order that they first speak. The text stays."""
    numbers: dict[str, int] = {}
    for utterance in utterances:
        if utterance.speaker:
            utterance.speaker = f"Speaker {numbers.setdefault(utterance.speaker, len(numbers) + 1)}"


def cut_into_clips(utterances: Iterable[Utterance], clip_seconds: int) -> dict[int, list[Utterance]]:
    """Clip n holds the utterances that start in [n·L, (n+1)·L). Empty clips are left out."""
    length_ms = clip_seconds * 1000
    clips: defaultdict[int, list[Utterance]] = defaultdict(list)
    for utterance in utterances:
        clips[utterance.start_ms // length_ms].append(utterance)
    return dict(sorted(clips.items()))
