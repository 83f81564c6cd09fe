"""Google Cloud Speech-to-Text, versions 1 and 2."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from corpus.readers.draft import Draft, DraftUtterance, Name
from corpus.readers.faults import Fault, shortened
from corpus.readers.source import Source, folded, shaped
from corpus.readers.words import Spoken, from_words, speaker_on_channel

WRAPPERS = ("response", "inlineresult", "transcript")


class Duration(Struct):
    seconds: float = 0
    nanos: float = 0


Time = str | float | Duration | None


# Fields are named as `folded` leaves them, since the client libraries differ in how they spell them.
class WordInfo(Struct):
    word: str = ""
    starttime: Time = None
    endtime: Time = None
    startoffset: Time = None
    endoffset: Time = None
    speakertag: Name = None
    speakerlabel: Name = None


class Alternative(Struct):
    transcript: str = ""
    words: list[WordInfo] = []


class Result(Struct):
    alternatives: list[Alternative] = []
    channeltag: Name = None
    resultendtime: Time = None
    resultendoffset: Time = None
    languagecode: str | None = None


class Response(Struct):
    results: list[Result]


def recognises(source: Source) -> bool:
    # Other services have results too, so this one is asked after them.
    return "utterances" not in source.fields and (
        "results" in source.fields or "results" in source.fields_in("response")
    )


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    response = shaped(_unwrapped(folded(source.only_json_value())), Response, None)
    results = [result for result in response.results if result.alternatives]
    stated = next((result.languagecode for result in results), None)
    channels: defaultdict[Name, list[Spoken]] = defaultdict(list)
    cuts = []
    for result in results:
        words = _words(result)
        said = channels[result.channeltag or None]
        if (
            said
            and words
            and words[0].speaker
            and (words[0].start, words[0].end) == (said[0].start, said[0].end)
        ):
            # The result that names the speakers repeats every word so far.
            for channel in [said] if result.channeltag else channels.values():
                channel.clear()
        said += words
        cuts += [word.start for word in words[:1]]
    if any(result.alternatives[0].words for result in results):
        yield (
            None,
            from_words(
                (word for said in channels.values() for word in said), source, stated=stated, cuts=cuts
            ),
        )
        return
    fragments = [
        DraftUtterance(
            end=_seconds(result.resultendtime or result.resultendoffset),
            speaker=speaker_on_channel(None, result.channeltag if len(channels) > 1 else None),
            text=result.alternatives[0].transcript,
        )
        for result in results
    ]
    yield None, Draft(language=stated, utterances=fragments)


def _unwrapped(value: Any) -> Any:
    """An operation holds the response, and a batch holds one for each of its audio files."""
    while isinstance(value, dict):
        if isinstance(files := value.get("results"), dict):
            if len(files) != 1:
                raise Fault(
                    f"it holds the results of {len(files)} audio files. Save each in a file of its own"
                )
            [value] = files.values()
        elif wrapper := next((name for name in WRAPPERS if name in value), None):
            value = value[wrapper]
        else:
            break
    return value


def _words(result: Result) -> list[Spoken]:
    best, channel = result.alternatives[0], result.channeltag or None
    words = []
    for word in best.words:
        end = _seconds(word.endtime or word.endoffset)
        # A time of zero is left out. Japanese words carry their reading after a bar.
        start = _seconds(word.starttime or word.startoffset) or (None if end is None else 0.0)
        text = word.word.partition("|")[0].lstrip("▁")
        words.append(Spoken(text, start, end, word.speakerlabel or word.speakertag or None, channel))
    return words or [Spoken(text, channel=channel) for text in best.transcript.split()]


def _seconds(time: Time) -> float | None:
    if isinstance(time, Duration):
        return time.seconds + time.nanos / 1e9
    try:
        return float(time.removesuffix("s")) if isinstance(time, str) else time
    except ValueError:
        raise Fault(f"the time “{shortened(str(time))}” is not like 1.300s") from None
