"""Storing transcripts as clips, and reading them back."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import msgspec

from corpus.models import Clip, RecognisedTranscript, Recording, RecordingWords
from corpus.text.language import language
from corpus.transcript import Transcript, Utterance, cut_into_clips
from workspace.compiled import insert_copies
from workspace.models import Project

DETAILS = (
    *("title", "description", "group", "declared_split", "source_url", "licence"),
    *("media_name", "transcribed_by"),
)

decode_utterances = msgspec.json.Decoder(list[Utterance]).decode


class NewClip(NamedTuple):
    """A `Clip` that is yet to be stored. A model's instance is much slower to make and to insert."""

    number: int
    start_ms: int
    duration_ms: int
    last_end_ms: int
    word_count: int
    utterance_count: int
    speech_ms: int
    utterances: bytes


@dataclass
class Prepared:
    """A transcript as unsaved rows, which take a fraction of the memory of its utterances."""

    recording: Recording
    clips: list[NewClip]
    transcript_words: str
    recognised: RecognisedTranscript | None = None


class Recognised(NamedTuple):
    by: str
    utterances: list[Utterance]


def matchable(text: str, code: str) -> str:
    """A keyword is in a text when its matchable form is inside the text's."""
    return f" {language(code).joined_words(text)} "


def prepare_recording(project: Project, transcript: Transcript) -> Prepared:
    utterances = transcript.utterances
    words = matchable(" ".join([utterance.text for utterance in utterances]), transcript.language)
    clips = build_clips(utterances, transcript.duration_ms, project.clip_seconds)
    recording = Recording(
        project=project,
        key=transcript.id,
        title=transcript.title or transcript.id,
        description=transcript.description,
        group=transcript.group,
        declared_split=transcript.split or "",
        language=transcript.language,
        source_url=transcript.source_url,
        licence=transcript.licence,
        media_name=transcript.media,
        transcribed_by=transcript.transcribed_by,
        duration_ms=transcript.duration_ms,
        utterance_count=len(utterances),
        estimated_count=sum([utterance.estimated for utterance in utterances]),
        digest=_digest(transcript, clips),
        fingerprint=hashlib.sha256(words.encode()).hexdigest(),
    )
    prepared = Prepared(recording, clips, words)
    if transcript.recognised:
        prepared.recognised = recognised_row(recording, transcript.recognised_by, transcript.recognised)
    return prepared


def _digest(transcript: Transcript, clips: list[NewClip]) -> str:
    """It does not depend on the clips' length, though their JSON saves encoding the utterances again."""
    starts = [utterance.start_ms for utterance in transcript.utterances]
    in_clip_order = starts == sorted(starts)
    listed = (
        [msgspec.Raw(memoryview(clip.utterances)[1:-1]) for clip in clips]
        if in_clip_order
        else transcript.utterances
    )
    content = msgspec.json.encode([transcript.language, transcript.duration_ms, listed])
    return hashlib.sha256(content).hexdigest()


def recognised_row(recording: Recording, by: str, utterances: list[Utterance]) -> RecognisedTranscript:
    encoded = msgspec.json.encode(utterances)
    return RecognisedTranscript(recording=recording, recognised_by=by, utterances=encoded)


def keep_recognised(recording: Recording, row: RecognisedTranscript) -> bool:
    """It takes the place of any earlier one. Says whether that changed anything."""
    fields = {"recognised_by": row.recognised_by, "utterances": row.utterances}
    if RecognisedTranscript.objects.filter(recording=recording, **fields).exists():
        return False
    RecognisedTranscript.objects.update_or_create(recording=recording, defaults=fields)
    return True


def recognised_of(recording: Recording) -> Recognised:
    """Empty where it has none."""
    row = RecognisedTranscript.objects.filter(recording=recording).first()
    return Recognised(row.recognised_by, decode_utterances(row.utterances)) if row else Recognised("", [])


def build_clips(utterances: list[Utterance], duration_ms: int, clip_seconds: int) -> list[NewClip]:
    length_ms = clip_seconds * 1000
    return [
        NewClip(
            number=number,
            start_ms=number * length_ms,
            duration_ms=min(length_ms, duration_ms - number * length_ms),
            last_end_ms=max([utterance.end_ms for utterance in inside]),
            word_count=sum([utterance.word_count for utterance in inside]),
            utterance_count=len(inside),
            speech_ms=sum([utterance.end_ms - utterance.start_ms for utterance in inside]),
            utterances=msgspec.json.encode(inside),
        )
        for number, inside in cut_into_clips(utterances, clip_seconds).items()
    ]


def insert_clips(recordings: Iterable[tuple[Recording, list[NewClip]]]) -> None:
    rows = [(recording.pk, *clip) for recording, clips in recordings for clip in clips]
    insert_copies(Clip(), ("recording_id", *NewClip._fields), rows)


def insert_recordings(prepared: list[Prepared]) -> None:
    Recording.objects.bulk_create([each.recording for each in prepared])
    _insert_text(prepared)
    recognised = [each.recognised for each in prepared if each.recognised]
    RecognisedTranscript.objects.bulk_create(recognised, batch_size=50)


def update_details(stored: Recording, incoming: Recording) -> bool:
    """Takes the details that a file gives and keeps those that it leaves out. Says whether any changed."""
    given = {name: getattr(incoming, name) for name in DETAILS if getattr(incoming, name)}
    if incoming.title == incoming.key:
        del given["title"]
    if stored.media:
        given.pop("media_name", None)
    changed = {name: value for name, value in given.items() if value != getattr(stored, name)}
    for name, value in changed.items():
        setattr(stored, name, value)
    if changed:
        save_details(stored)
    return bool(changed)


def save_details(recording: Recording) -> None:
    # An annotator may have been shown a suggestion since the row was read.
    kept = ("id", "had_suggestions")
    recording.save(update_fields=[each.name for each in Recording._meta.fields if each.name not in kept])
    RecordingWords.objects.filter(recording=recording).update(**_detail_words(recording))


def replace_transcript(stored: Recording, prepared: Prepared) -> None:
    """The caller has checked that no work points at the old utterances."""
    for name in ("language", "duration_ms", "utterance_count", "estimated_count", "digest", "fingerprint"):
        setattr(stored, name, getattr(prepared.recording, name))
    stored.transcribed_by = prepared.recording.transcribed_by
    stored.save()
    Clip.objects.filter(recording=stored).only("id").delete()
    RecordingWords.objects.filter(recording=stored).delete()

    _insert_text([Prepared(stored, prepared.clips, prepared.transcript_words)])


def recut(recording: Recording, clip_seconds: int) -> None:
    clips = build_clips(utterances_of(recording), recording.duration_ms, clip_seconds)
    Clip.objects.filter(recording=recording).only("id").delete()
    insert_clips([(recording, clips)])


def utterances_of(recording: Recording) -> list[Utterance]:
    return in_order(map(decode_utterances, recording.clips.values_list("utterances", flat=True)))


def utterances_before(clip: Clip) -> list[Utterance]:
    earlier = (
        Clip.objects.filter(recording=clip.recording_id, number__lt=clip.number).order_by("number").last()
    )
    return decode_utterances(earlier.utterances) if earlier else []


def in_order(clips: Iterable[list[Utterance]]) -> list[Utterance]:
    """A file's order need not be the order of its times, so clips can interleave."""
    return sorted([utterance for clip in clips for utterance in clip], key=attrgetter("index"))


def _detail_words(recording: Recording) -> dict[str, str]:
    return {
        name: matchable(getattr(recording, name), recording.language) for name in ("title", "description")
    }


def _insert_text(prepared: list[Prepared]) -> None:
    insert_clips((each.recording, each.clips) for each in prepared)
    words = [
        RecordingWords(
            recording=each.recording, transcript=each.transcript_words, **_detail_words(each.recording)
        )
        for each in prepared
    ]
    RecordingWords.objects.bulk_create(words, batch_size=50)
