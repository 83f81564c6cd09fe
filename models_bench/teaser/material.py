"""What a talk offers a teaser: the wording that its description is likeliest to share, and quotations."""

from heapq import nlargest
from typing import NamedTuple

from corpus.text.language import CLOSERS, STOPS, Language
from models_bench.teaser.salience import Salience, Wording, grams_of
from models_bench.teaser.talks import Talk

LIKELY_GRAMS = 150
QUOTABLE_WORDS = range(6, 36)
PAIR_WORTH = 2
BREVITY = 8
"""Added to a sentence's length, so that the shortest do not always win."""


class Material(NamedTuple):
    likely: dict[str, float]
    """Content words and pairs of words, each with its chance of being in the description."""
    sentences: list[str]
    """The title and some quotations, which a teaser may use as they are."""


def material_of(talk: Talk, salience: Salience, quotations: int) -> Material:
    wording = Wording(talk)
    spoken, chances = wording.language, salience.chances(wording, sorted(wording.held))

    def merit(at: int) -> float:
        words = wording.sentences[at]
        worths = (
            chances[gram] * (PAIR_WORTH if " " in gram else 1) for gram in dict.fromkeys(grams_of(words))
        )
        return sum(worths) / (len(words) + BREVITY)

    quotable = [at for at, words in enumerate(wording.sentences) if len(words) in QUOTABLE_WORDS]
    said = (_as_sentence(talk.utterances[at], spoken) for at in nlargest(quotations, quotable, key=merit))
    sentences = ['"' + each.replace('"', "'") + '"' for each in said]
    if talk.title and quotations:
        sentences.append(_as_sentence(talk.title, spoken))
    telling = (gram for gram in chances if not spoken.is_stop_word(gram))
    return Material(
        {gram: chances[gram] for gram in nlargest(LIKELY_GRAMS, telling, key=chances.__getitem__)}, sentences
    )


def _as_sentence(text: str, spoken: Language) -> str:
    ended = text.rstrip(CLOSERS).endswith(STOPS)
    return text[:1].upper() + text[1:] + ("" if ended else "." if spoken.spaced else "。")
