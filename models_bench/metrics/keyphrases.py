"""How well a segment's phrases match its reference, by the conventions of One2Set (Ye et al. 2021)."""

from collections.abc import Collection, Iterable, Sequence

from corpus.text.language import Language
from corpus.text.phrases import phrase_key


def distinct(phrases: Iterable[str], language: Language) -> dict[str, str]:
    """Each phrase as it was first written, by its stemmed form, in order. Empty ones are dropped."""
    written: dict[str, str] = {}
    for phrase in phrases:
        if key := phrase_key(phrase, language):
            written.setdefault(key, phrase)
    return written


def precision_and_recall(
    predicted: Sequence[str], reference: Collection[str], cutoff: int | None
) -> tuple[float, float]:
    """Both hold distinct keys. Precision divides by the cutoff even if fewer were given; None is "at M"."""
    hits = len(set(predicted[:cutoff]).intersection(reference))
    return (hits / (cutoff or len(predicted)), hits / len(reference)) if hits else (0.0, 0.0)
