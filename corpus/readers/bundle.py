"""Earmark's own format: JSON Lines, one recording a line."""

from collections.abc import Iterator

import msgspec

from corpus.readers.annotations import annotation_draft
from corpus.readers.draft import Draft, DraftUtterance, DraftWord
from corpus.readers.faults import Fault
from corpus.readers.source import Source, json_values, shaped
from corpus.readers.storable import JSON_NUL, storable
from corpus.transcript import Transcript, Utterance

DECODER = msgspec.json.Decoder(Draft, strict=False)


def recognises(source: Source) -> bool:
    return "utterances" in source.fields or "id" in source.first_line_fields


def read(source: Source) -> Iterator[tuple[int, Draft]]:
    if not source.first_line_fields:
        yield from ((line, storable(shaped(value, Draft, line))) for line, value in source.json)
        return
    for line, content in source.byte_lines():
        try:
            draft = DECODER.decode(content)
        except (ValueError, RecursionError):
            yield from ((line, storable(each)) for each in _read_slowly(content, line))
        else:
            # This decoder refuses a lone surrogate.
            yield line, storable(draft) if JSON_NUL in content else draft


def _read_slowly(content: bytes, line: int) -> list[Draft]:
    """Takes what the fast decoder will not, such as NaN, and otherwise says what is wrong."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        raise Fault("the text is not UTF-8. Save the file as UTF-8", line) from None
    return [shaped(value, Draft, line) for _, value in json_values(text, line)]


def bundle_line(transcript: Transcript) -> bytes:
    """One line of a bundle, with its line feed. Reading it gives the same transcript."""
    draft = Draft(
        id=transcript.id,
        title=transcript.title or None,
        description=transcript.description or None,
        group=transcript.group or None,
        split=transcript.split,
        language=transcript.language,
        source_url=transcript.source_url or None,
        licence=transcript.licence or None,
        duration=transcript.duration_ms / 1000,
        media=transcript.media or None,
        clip_seconds=transcript.clip_seconds,
        transcribed_by=transcript.transcribed_by or None,
        utterances=_drafts(transcript.utterances),
        recognised_by=transcript.recognised_by or None,
        recognised=_drafts(transcript.recognised) or None,
        annotations=[annotation_draft(annotation) for annotation in transcript.annotations] or None,
    )
    return msgspec.json.encode(draft) + b"\n"


def _drafts(utterances: list[Utterance]) -> list[DraftUtterance]:
    return [
        DraftUtterance(
            start=each.start_ms / 1000,
            end=each.end_ms / 1000,
            speaker=each.speaker or None,
            text=each.text,
            words=[DraftWord(w.text, w.start_ms / 1000, w.end_ms / 1000) for w in each.words] or None,
            estimated=each.estimated or None,
        )
        for each in utterances
    ]
