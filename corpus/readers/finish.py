"""The step that every reader's draft goes through to become a checked, complete transcript."""

from operator import attrgetter

from corpus.media_types import WEB_ADDRESS
from corpus.readers.annotations import checked_annotations
from corpus.readers.draft import Draft, as_text
from corpus.readers.faults import MAX_HOURS, MAX_SECONDS, MAX_UTTERANCES, Fault, check_length, shortened
from corpus.readers.sentences import as_cut, into_sentences
from corpus.readers.storable import storable
from corpus.readers.times import milliseconds, timed_utterances
from corpus.text.language import Language, language
from corpus.transcript import SPLITS, Split, Transcript
from workspace.errors import Refused

SPLIT_NAMES: dict[str, Split] = {split: split for split in SPLITS} | {
    "training": "train",
    "val": "validation",
    "valid": "validation",
    "dev": "validation",
    "testing": "test",
}


def finish(
    draft: Draft,
    default_language: Language,
    *,
    line: int | None,
    fragments: bool = False,
    recut: bool = False,
    is_storable: bool = False,
) -> Transcript:
    """`fragments` are captions or the like, which no label points at. `recut` cuts them into sentences."""
    _check_count(max(len(draft.utterances or ()), len(draft.recognised or ())))
    draft = draft if is_storable else storable(draft)
    recording_id = check_length("id", as_text(draft.id))
    if not recording_id:
        raise Fault("the recording has no id")
    spoken = checked_language(draft.language) if draft.language else default_language
    utterances = timed_utterances(draft.utterances or (), spoken)
    if fragments:
        utterances = (into_sentences if recut else as_cut)(utterances, spoken)
        _check_count(len(utterances))
    if not utterances:
        raise Fault(f"the recording “{shortened(recording_id)}” has no utterances")
    duration_ms = max(milliseconds(draft.duration), max(map(attrgetter("end_ms"), utterances)))
    if duration_ms > MAX_SECONDS * 1000:
        raise Fault(f"the recording is longer than the limit of {MAX_HOURS} hours")
    source_url = as_text(draft.source_url)
    transcript = Transcript(
        id=recording_id,
        language=spoken.code,
        duration_ms=duration_ms,
        utterances=utterances,
        title=as_text(draft.title),
        description=draft.description or "",
        group=check_length("group", as_text(draft.group)),
        split=checked_split(as_text(draft.split)),
        source_url=source_url if WEB_ADDRESS.fullmatch(source_url) else "",
        licence=check_length("licence", as_text(draft.licence)),
        media=as_text(draft.media),
        transcribed_by=check_length("transcribed_by", as_text(draft.transcribed_by)),
        recognised_by=check_length("recognised_by", as_text(draft.recognised_by)) if draft.recognised else "",
        recognised=timed_utterances(draft.recognised or (), spoken),
        clip_seconds=draft.clip_seconds,
        line=line,
    )
    transcript.annotations = checked_annotations(draft.annotations or (), transcript)
    return transcript


def _check_count(utterances: int) -> None:
    if utterances > MAX_UTTERANCES:
        raise Fault(f"the recording has {utterances:,} utterances, and the limit is {MAX_UTTERANCES:,}")


def checked_language(code: str) -> Language:
    try:
        return language(code)
    except Refused:
        raise Fault(f"“{shortened(code)}” is not a language code such as en, es or ja") from None


def checked_split(name: str) -> Split | None:
    if name and name.lower() not in SPLIT_NAMES:
        raise Fault(f"the split “{shortened(name)}” is not train, validation or test")
    return SPLIT_NAMES.get(name.lower())
