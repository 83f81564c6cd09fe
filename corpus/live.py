"""Recordings that are still being spoken.

A clip is stored only once it has closed. Until then its utterances wait in the recording's `Stream`, so
selection, queues and labels never meet a clip that can still change.
"""

import hashlib
import uuid
from typing import Annotated

import msgspec
from django.db import transaction
from django.db.models import TextField, Value
from django.db.models.functions import Concat
from msgspec import Meta, Struct

from corpus.details import DetailChanges, edit_details
from corpus.liveness import stream_of
from corpus.models import Clip, Recording, RecordingWords, Stream
from corpus.readers.draft import DraftUtterance
from corpus.readers.faults import MAX_HOURS, MAX_SECONDS, MAX_UTTERANCES, Fault
from corpus.readers.finish import checked_language
from corpus.readers.times import milliseconds, timed_utterances
from corpus.recordings import build_clips, decode_utterances, matchable, prepare_recording, utterances_of
from corpus.text.language import language
from corpus.transcript import Transcript, Utterance
from workspace.errors import Conflict, Refused
from workspace.models import Project
from workspace.shapes import Count, Name

MOST_IN_A_CALL = 1000
# Each append rewrites the open clip.
MOST_OPEN_BYTES = 5_000_000

Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]


class NewStream(DetailChanges, kw_only=True):
    key: Annotated[str, Meta(max_length=200, pattern=r"\S")]
    """Its id in bundles, releases and predictions."""
    language: Name | None = None
    """The project's, if not given."""


class Appending(Struct, forbid_unknown_fields=True):
    first: Count
    """The position in the recording of the first of these utterances, from 0. It makes a repeat harmless."""
    utterances: Annotated[list[DraftUtterance], Meta(max_length=MOST_IN_A_CALL)] = []
    """As in a bundle. Times are seconds from the recording's start."""
    until: Seconds | None = None
    """Every utterance that starts before this has now been sent. It lets a clip close in silence."""


class Ending(Struct, forbid_unknown_fields=True):
    duration: Seconds | None = None
    """The latest time that was sent, if not given."""


class StreamState(Struct):
    id: int
    live: bool
    next: int
    """The position that the next utterance will have."""
    closed_until_ms: int
    """No utterance can be added that starts before this."""
    duration_ms: int


def state_of(recording: Recording) -> StreamState:
    stream = stream_of(recording)
    waiting = decode_utterances(stream.utterances) if stream else []
    return StreamState(
        id=recording.pk,
        live=stream is not None,
        next=recording.utterance_count + len(waiting),
        closed_until_ms=stream.closed_until_ms if stream else recording.duration_ms,
        duration_ms=recording.duration_ms,
    )


@transaction.atomic
def start_stream(project: Project, new: NewStream) -> tuple[Recording, bool]:
    """The recording, and whether it is new. One that is live already is left as it is."""
    key = new.key.strip()
    if stored := project.recordings.filter(key=key).first():
        if not stream_of(stored):
            raise Conflict(
                f"There is already a recording with the id {key}, and it is not live.", field="key"
            )
        return stored, False
    try:
        spoken = checked_language(new.language or project.language)
    except Fault as fault:
        raise Refused(f"{fault.cause}.", field="language") from None
    # Until it ends, it is the twin of no other transcript.
    unique = uuid.uuid4().hex
    recording = project.recordings.create(
        key=key,
        language=spoken.code,
        duration_ms=0,
        utterance_count=0,
        estimated_count=0,
        digest=unique,
        fingerprint=unique,
    )
    RecordingWords.objects.create(recording=recording, transcript=" ")
    Stream.objects.create(recording=recording)
    details = {name: getattr(new, name) for name in DetailChanges.__struct_fields__}
    edit_details(recording, DetailChanges(**details))
    return recording, True


@transaction.atomic
def append_utterances(recording: Recording, appending: Appending) -> list[Clip]:
    """Gives the clips that this closed. It stores all that is new in the call, or nothing."""
    recording.refresh_from_db()
    stream = stream_of(recording)
    waiting = decode_utterances(stream.utterances) if stream else []
    drafts = _not_yet_stored(recording, waiting, appending)
    if stream is None:
        if drafts:
            raise Conflict("This recording has ended, so nothing can be added to it.", code="ended")
        return []
    length_ms = recording.project.clip_seconds * 1000
    for utterance in _timed(recording, drafts, recording.utterance_count + len(waiting)):
        if utterance.start_ms < stream.closed_until_ms:
            raise Conflict(
                f"Utterance {utterance.index} starts in clip {utterance.start_ms // length_ms}, "
                "which has closed.",
                code="clip_closed",
            )
        waiting.append(utterance)
        stream.closed_until_ms = utterance.start_ms // length_ms * length_ms
        recording.duration_ms = max(recording.duration_ms, utterance.end_ms)
    until_ms = milliseconds(appending.until or 0)
    stream.closed_until_ms = max(stream.closed_until_ms, until_ms // length_ms * length_ms)
    recording.duration_ms = max(recording.duration_ms, until_ms)
    if recording.duration_ms > MAX_SECONDS * 1000:
        raise Refused(f"A recording lasts {MAX_HOURS} hours at most. End it, and start another.")
    stream.utterances = msgspec.json.encode(
        [each for each in waiting if each.start_ms >= stream.closed_until_ms]
    )
    if len(stream.utterances) > MOST_OPEN_BYTES:
        raise Refused(f"A live clip holds {MOST_OPEN_BYTES // 10**6} MB at most. Are the times in seconds?")
    stream.save()
    return _close(recording, [each for each in waiting if each.start_ms < stream.closed_until_ms])


@transaction.atomic
def end_stream(recording: Recording, ending: Ending) -> list[Clip] | None:
    """Gives the clip that this closed, or None if it had ended. It is then stored just as ingest would."""
    recording.refresh_from_db()
    stream = stream_of(recording)
    if stream is None:
        return None
    recording.duration_ms = max(recording.duration_ms, milliseconds(ending.duration))
    closed = _close(recording, decode_utterances(stream.utterances))
    if not recording.utterance_count:
        raise Conflict("Nothing has been said in this recording. Erase it instead.")
    stream.delete()
    transcript = Transcript(
        id=recording.key,
        language=recording.language,
        duration_ms=recording.duration_ms,
        utterances=utterances_of(recording),
    )
    whole = prepare_recording(recording.project, transcript)
    recording.digest, recording.fingerprint = whole.recording.digest, whole.recording.fingerprint
    recording.save(update_fields=["digest", "fingerprint"])
    RecordingWords.objects.filter(recording=recording).update(transcript=whole.transcript_words)
    return closed


def _not_yet_stored(
    recording: Recording, waiting: list[Utterance], appending: Appending
) -> list[DraftUtterance]:
    first, count = appending.first, recording.utterance_count + len(waiting)
    if first > count:
        raise Conflict(
            f"The next utterance is {count}, so {first} would leave a gap.", field="first", code="gap"
        )
    if first + len(appending.utterances) > MAX_UTTERANCES:
        raise Refused(f"A recording holds {MAX_UTTERANCES:,} utterances at most. End it, and start another.")
    repeats = appending.utterances[: count - first]
    stored = {each.index: each for each in waiting}
    if repeats and first < recording.utterance_count:
        for clip in recording.clips.order_by("-number").values_list("utterances", flat=True).iterator(4):
            stored |= {each.index: each for each in decode_utterances(clip)}
            if first in stored:
                break
    for index, draft in enumerate(repeats, first):
        if not _is_same(draft, stored[index], recording.language):
            raise Conflict(
                f"Utterance {index} is stored already, and differs from this one. The next is {count}.",
                field="first",
                code="differs",
            )
    return appending.utterances[len(repeats) :]


def _is_same(draft: DraftUtterance, stored: Utterance, code: str) -> bool:
    [sent] = _with_times([draft], code)
    same_times = stored.estimated or (sent.start_ms, sent.end_ms) == (stored.start_ms, stored.end_ms)
    return same_times and (sent.text, sent.speaker) == (stored.text, stored.speaker)


def _timed(recording: Recording, drafts: list[DraftUtterance], first: int) -> list[Utterance]:
    """One with no times follows on from the latest time that the recording has reached."""
    now = recording.duration_ms / 1000
    _, *utterances = _with_times([DraftUtterance(start=now, end=now, text=""), *drafts], recording.language)
    for index, utterance in enumerate(utterances, first):
        utterance.index = index
    return utterances


def _with_times(drafts: list[DraftUtterance], code: str) -> list[Utterance]:
    try:
        return timed_utterances(drafts, language(code))
    except Fault as fault:
        raise Refused(f"{fault.cause.capitalize()}.", field="utterances") from None


def _close(recording: Recording, utterances: list[Utterance]) -> list[Clip]:
    built = build_clips(utterances, recording.duration_ms, recording.project.clip_seconds)
    clips = Clip.objects.bulk_create([Clip(recording=recording, **each._asdict()) for each in built])
    if clips:
        recording.utterance_count += len(utterances)
        recording.estimated_count += sum(each.estimated for each in utterances)
        recording.digest = hashlib.sha256(
            recording.digest.encode() + msgspec.json.encode(utterances)
        ).hexdigest()
        words = matchable(" ".join(each.text for each in utterances), recording.language).lstrip()
        RecordingWords.objects.filter(recording=recording).update(
            transcript=Concat("transcript", Value(words), output_field=TextField())
        )
    recording.save(update_fields=["duration_ms", "utterance_count", "estimated_count", "digest"])
    return clips
