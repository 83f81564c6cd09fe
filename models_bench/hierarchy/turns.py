"""A transcript as speakers' turns, each a list of sentences that know their utterances."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from corpus.text.language import Language
from corpus.transcript import Utterance
from models_bench.hierarchy.fluency import content_words, fluent

PAUSE_MS = 2000
"""Ends a turn in a transcript that names no speakers."""
MOST_SENTENCES = 50
"""In a turn, so that a monologue costs no more for each word than a conversation."""
RUN_ON_WORDS = 30
"""A sentence with no stop runs on into its speaker's next utterance, as in captions, up to this length."""


class Sentence(Struct):
    text: str
    utterances: list[int]
    speaker: str
    aside: bool = False
    """Someone else's "Yeah", which does not end the turn."""


Turn = list[Sentence]


def turns_of(utterances: Sequence[Utterance], spoken: Language, most_words: int) -> list[Turn]:
    """Every word is in one sentence, in order, and no sentence has more than `most_words`."""
    turns: list[Turn] = []
    for before, utterance in zip([None, *utterances], utterances, strict=False):
        texts = [part for each in spoken.sentences(utterance.text) for part in _cut(each, spoken, most_words)]
        turn = turns[-1] if turns else []
        same_speaker = bool(turn) and turn[0].speaker == utterance.speaker
        aside = bool(turn) and not same_speaker and not content_words(fluent(utterance.text, spoken), spoken)
        goes_on = aside or (same_speaker and not _paused(before, utterance))
        if texts and goes_on and _runs_on(turn[-1], utterance, texts[0], spoken, most_words):
            turn[-1].text = spoken.join([turn[-1].text, texts.pop(0)])
            turn[-1].utterances.append(utterance.index)
        for text in texts:
            if not goes_on or len(turns[-1]) >= MOST_SENTENCES:
                turns.append([])
                goes_on, aside = True, False
            turns[-1].append(Sentence(text, [utterance.index], utterance.speaker, aside))
    return turns


def _paused(before: Utterance | None, utterance: Utterance) -> bool:
    if before is None or utterance.speaker or utterance.estimated or before.estimated:
        return False
    return utterance.start_ms - before.end_ms >= PAUSE_MS


def _runs_on(last: Sentence, utterance: Utterance, text: str, spoken: Language, most_words: int) -> bool:
    return (
        last.speaker == utterance.speaker
        and not last.aside
        and not spoken.ends_sentence(spoken.pieces(last.text)[-1])
        and spoken.count_words(spoken.join([last.text, text])) <= min(RUN_ON_WORDS, most_words)
    )


def _cut(sentence: str, spoken: Language, most_words: int) -> Iterator[str]:
    """Halves it until the parts fit. A script without spaces is halved between any two letters."""
    units = sentence.split() if spoken.spaced else list(sentence)
    if len(units) == 1 or spoken.count_words(sentence) <= most_words:
        yield sentence
        return
    for half in (units[: len(units) // 2], units[len(units) // 2 :]):
        if text := (" " if spoken.spaced else "").join(half).strip():
            yield from _cut(text, spoken, most_words)
