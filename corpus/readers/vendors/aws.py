"""Amazon Transcribe, and its Call Analytics."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct, field

from corpus.readers.draft import Draft, DraftUtterance, Name, from_ms
from corpus.readers.source import Source
from corpus.readers.words import Spoken, from_words


class Alternative(Struct):
    content: str


class Span(Struct, kw_only=True):
    start_time: float | None = None
    end_time: float | None = None
    speaker_label: Name = None


class Item(Span):
    alternatives: list[Alternative]
    type: str = ""
    channel_label: Name = None


class Turn(Span):
    items: list[Span] = []


class SpeakerLabels(Struct):
    segments: list[Turn] = []


class Channel(Struct):
    channel_label: Name
    items: list[Item] = []


class ChannelLabels(Struct):
    channels: list[Channel] = []


class Text(Struct):
    transcript: str


class LanguageCode(Struct):
    language_code: str | None = None


class Results(LanguageCode):
    transcripts: list[Text] = []
    items: list[Item] = []
    audio_segments: list[Span] = []
    speaker_labels: SpeakerLabels | list[SpeakerLabels] | None = None
    channel_labels: ChannelLabels | None = None
    language_codes: list[LanguageCode] = []


class Job(Struct):
    results: Results


class CallItem(Struct, rename="pascal"):
    content: str = ""
    type: str = ""
    begin_offset_millis: float | None = None
    end_offset_millis: float | None = None


class CallTurn(CallItem, rename="pascal"):
    participant_role: Name = None
    items: list[CallItem] | None = None


class Call(Struct, rename="pascal"):
    turns: list[CallTurn] = field(name="Transcript")
    language_code: str | None = None


def recognises(source: Source) -> bool:
    return not source.fields_in("results").isdisjoint({"transcripts", "items"})


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    results = source.json_as(Job).results
    labels = results.speaker_labels or []
    turns = [turn for each in (labels if isinstance(labels, list) else [labels]) for turn in each.segments]
    stated = results.language_code or next((each.language_code for each in results.language_codes), None)
    cuts = [segment.start_time for segment in results.audio_segments or turns]
    draft = from_words(_words(results, turns), source, stated=stated, cuts=cuts)
    draft.utterances = draft.utterances or [
        DraftUtterance(text=each.transcript) for each in results.transcripts
    ]
    yield None, draft


def recognises_call(source: Source) -> bool:
    return "Transcript" in source.fields and not source.fields.isdisjoint(
        {"JobName", "Participants", "Channel"}
    )


def read_call(source: Source) -> Iterator[tuple[None, Draft]]:
    call = source.json_as(Call)
    words = [
        Spoken(
            item.content,
            from_ms(item.begin_offset_millis),
            from_ms(item.end_offset_millis),
            speaker=turn.participant_role,
            channel=turn.participant_role,
            attached=item.type == "punctuation",
        )
        for turn in call.turns
        for item in turn.items or [turn]
    ]
    cuts = [from_ms(turn.begin_offset_millis) for turn in call.turns]
    yield None, from_words(words, source, stated=call.language_code, cuts=cuts)


def _words(results: Results, turns: list[Turn]) -> Iterator[Spoken]:
    """Older jobs name speakers only in a list of their own, which is joined to the words by time."""
    listed = {item.start_time: item.speaker_label for turn in turns for item in turn.items}
    turns = sorted(turns, key=lambda turn: turn.start_time or 0)
    starts = [turn.start_time or 0 for turn in turns]
    channels = results.channel_labels and results.channel_labels.channels
    for channel in channels or [Channel(None, results.items)]:
        label = channel.channel_label
        for item in channel.items:
            speaker = item.speaker_label or listed.get(item.start_time)
            if not speaker and turns:
                speaker = turns[max(0, bisect_right(starts, item.start_time or 0) - 1)].speaker_label
            label = item.channel_label or label
            text = item.alternatives[0].content if item.alternatives else ""
            yield Spoken(text, item.start_time, item.end_time, speaker, label, item.type == "punctuation")
