"""Azure Speech: batch and fast transcription, and the SDK's detailed results."""

from collections.abc import Iterator

from msgspec import Struct

from corpus.readers.draft import Draft, DraftUtterance, DraftWord, Name
from corpus.readers.source import Source, folded, shaped
from corpus.readers.words import aligned, in_time_order, speaker_on_channel

TICKS_A_SECOND = 10_000_000


# Fields are named as `folded` leaves them, since the services differ in their capitals.
class Timed(Struct):
    offset: float | str | None = None
    duration: float | str | None = None
    offsetinticks: float | None = None
    durationinticks: float | None = None
    offsetmilliseconds: float | None = None
    durationmilliseconds: float | None = None

    def span(self) -> tuple[float | None, float | None]:
        for start, length, per_second in (
            (self.offsetinticks, self.durationinticks, TICKS_A_SECOND),
            (self.offsetmilliseconds, self.durationmilliseconds, 1000),
            (self.offset, self.duration, TICKS_A_SECOND),
        ):
            if isinstance(start, float) and isinstance(length, float):
                return start / per_second, (start + length) / per_second
        return None, None


class TimedWord(Timed):
    word: str = ""
    text: str = ""
    displaytext: str = ""


class Reading(Timed):
    display: str = ""
    displaytext: str = ""
    text: str = ""
    lexical: str = ""
    words: list[TimedWord] | None = None
    displaywords: list[TimedWord] | None = None


class Phrase(Reading):
    nbest: list[Reading] | None = None
    channel: Name = None
    speaker: Name = None
    speakerid: Name = None
    locale: str | None = None


class Result(Struct):
    recognizedphrases: list[Phrase] = []
    phrases: list[Phrase] = []


def recognises(source: Source) -> bool:
    fields = {field.lower() for field in source.fields}
    return "recognizedphrases" in fields or fields >= {"phrases", "combinedphrases"} or _is_from_sdk(source)


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    if _is_from_sdk(source):
        phrases = [shaped(folded(value), Phrase, line) for line, value in source.json]
    else:
        result = shaped(folded(source.only_json_value()), Result, None)
        phrases = result.recognizedphrases or result.phrases
    # One microphone saved as stereo is transcribed once for each channel.
    distinct: dict[object, tuple[Phrase, DraftUtterance]] = {}
    for phrase in phrases:
        fragment = _fragment(phrase)
        key = len(distinct) if fragment.start is None else (fragment.start, fragment.text)
        distinct.setdefault(key, (phrase, fragment))
    several = len({phrase.channel for phrase, _ in distinct.values()}) > 1
    for phrase, fragment in distinct.values():
        fragment.speaker = speaker_on_channel(fragment.speaker, phrase.channel if several else None)
    stated = next((phrase.locale for phrase in phrases), None)
    yield None, Draft(language=stated, utterances=in_time_order(each for _, each in distinct.values()))


def _is_from_sdk(source: Source) -> bool:
    return source.fields >= {"RecognitionStatus", "Offset"}


def _fragment(phrase: Phrase) -> DraftUtterance:
    best = phrase.nbest[0] if phrase.nbest else phrase
    text = best.display or best.displaytext or best.text or best.lexical
    timed = best.displaywords or best.words or ()
    words = [DraftWord(word.displaytext or word.word or word.text, *word.span()) for word in timed]
    start, end = phrase.span()
    speaker = phrase.speakerid if phrase.speaker is None else phrase.speaker
    return DraftUtterance(start=start, end=end, speaker=speaker, text=text, words=aligned(text, words))
