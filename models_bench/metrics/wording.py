"""Which words two texts share."""

from collections import Counter

from corpus.text.language import Language
from models_bench.scorer import Mark


def shared_wording(ours: str, theirs: str, spoken: Language) -> list[Mark]:
    """Our text in stretches that the other has or lacks. Each of its words is matched once, as in ROUGE-1."""
    unmatched = Counter(spoken.words(theirs))
    marks: list[Mark] = []
    for piece in spoken.pieces(ours):
        words = Counter(spoken.words(piece))
        if matched := bool(words) and all(unmatched[word] >= count for word, count in words.items()):
            unmatched.subtract(words)
        if marks and marks[-1].matched == matched:
            marks[-1].text += piece
        else:
            marks.append(Mark(matched, piece))
    return marks
