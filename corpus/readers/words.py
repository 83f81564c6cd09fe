"""Turns a recogniser's timed words into phrases, which are then cut into sentences like any captions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from corpus.readers.draft import Draft, DraftUtterance, DraftWord, Name, as_text
from corpus.readers.names import known_code
from corpus.readers.sentences import PUNCTUATED, UNPUNCTUATED
from corpus.readers.source import Source
from corpus.text.language import STOPS, Language, language

MOST_WORDS_TO_ALIGN = 200
LONGEST_WORD = 200


class Spoken(Struct, gc=False):
    text: str
    start: float | None = None
    end: float | None = None
    speaker: Name = None
    channel: Name = None
    attached: bool = False
    """Punctuation, or part of a word, which belongs to the word before it."""

    def attach(self, part: "Spoken") -> None:
        self.text += part.text.strip()
        self.start = part.start if self.start is None else self.start
        self.end = self.end if part.end is None else max(part.end, self.end or 0)


def from_words(
    words: Iterable[Spoken], source: Source, *, stated: str | None = None, cuts: Collection[float | None] = ()
) -> Draft:
    """`stated` is the file's language. `cuts` are the times at which its own utterances start."""
    spoken = language(code) if (code := known_code(stated)) else source.language
    kept_cuts = set(cuts) - {None} if source.options.keep_cuts else set()
    channels: defaultdict[Name, list[Spoken]] = defaultdict(list)
    for word in words:
        channel = channels[word.channel]
        if word.attached and channel and len(channel[-1].text) < LONGEST_WORD:
            channel[-1].attach(word)
        elif word.text.strip():
            channel.append(word)
    # Each channel is cut on its own, so that one person's sentence survives the other's "mm-hmm".
    phrases = [
        DraftUtterance(
            start=run[0].start,
            end=run[-1].end,
            speaker=speaker_on_channel(run[0].speaker, name if len(channels) > 1 else None),
            text=spoken.join(word.text for word in run),
            words=[DraftWord(word.text, word.start, word.end) for word in run],
        )
        for name, channel in channels.items()
        for run in _runs(channel, spoken, kept_cuts)
    ]
    return Draft(language=code, utterances=in_time_order(phrases) if len(channels) > 1 else phrases)


def speaker_on_channel(speaker: Name, channel: Name) -> str:
    """Services number the speakers of each channel separately."""
    name, prefix = as_text(speaker), as_text(channel)
    return name if name.startswith(prefix) and not name.isdigit() else "-".join(filter(None, (prefix, name)))


def in_time_order(phrases: Iterable[DraftUtterance]) -> list[DraftUtterance]:
    """One with no start stays after the one before it."""
    placed = []
    start = 0.0
    for phrase in phrases:
        start = start if phrase.start is None else phrase.start
        placed.append((start, phrase))
    return [phrase for _, phrase in sorted(placed, key=lambda pair: pair[0])]


def aligned(text: str, words: Sequence[DraftWord]) -> list[DraftWord]:
    """Gives written words the times of the spoken ones, where "0030" was "zero zero three zero"."""
    written = [DraftWord(word) for word in text.split()]
    if len(written) == len(words):
        return [DraftWord(word.text, said.start, said.end) for word, said in zip(written, words, strict=True)]
    # Text without spaces is matched letter by letter later on.
    if (
        (len(written) < 2 and not text.isascii())
        or not written
        or max(len(written), len(words)) > MOST_WORDS_TO_ALIGN
    ):
        return list(words)
    shown, heard = (["".join(filter(str.isalnum, w.text.lower())) for w in side] for side in (written, words))
    for _, first, after, first_said, after_said in SequenceMatcher(None, shown, heard, False).get_opcodes():
        if after - first == after_said - first_said:
            for word, said in zip(written[first:after], words[first_said:after_said], strict=True):
                word.start, word.end = said.start, said.end
        elif after > first and after_said > first_said:
            written[first].start, written[after - 1].end = words[first_said].start, words[after_said - 1].end
    return written


def _runs(words: list[Spoken], spoken: Language, cuts: set[float | None]) -> Iterator[list[Spoken]]:
    stops = sum(word.text.endswith(STOPS) for word in words)
    pause = (PUNCTUATED if stops * PUNCTUATED.most_words >= len(words) else UNPUNCTUATED).pause_ms / 1000
    first = 0
    for at in range(1, len(words)):
        word, following = words[at - 1], words[at]
        if cuts:
            cut = following.start in cuts and following.start != word.start
        else:
            paused = word.end is not None and (following.start or 0) - word.end >= pause
            cut = paused or spoken.ends_sentence(word.text, following.text)
        if cut or word.speaker != following.speaker:
            yield words[first:at]
            first = at
    if words:
        yield words[first:]
