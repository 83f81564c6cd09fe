"""A clip's words as hashed counts, so that no vocabulary is kept and any language will do."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from msgspec import Struct
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from corpus.text.language import language
from models_bench.summarize.clips import Clip

BUCKETS = 2**17


class Wording(Struct):
    """Each has a row for every utterance of the clip, however short."""

    words: list[list[str]]
    phrasing: sparse.csr_array
    """Stems, pairs of stems, and how the utterance opens and closes."""
    content: sparse.csr_array
    """Counts of the stems that are not stop words."""


def wording(clip: Clip) -> Wording:
    words = [language(clip.language).words(utterance.text) for utterance in clip.utterances]
    phrasing, content = [], []
    for utterance, said in zip(clip.utterances, words, strict=True):
        stemmed = [_stem(word, clip.language) for word in said]
        stems, mark = [stem for stem, _ in stemmed], utterance.text.rstrip()[-1:]
        framed = ["<", *stems, ">" if mark.isalnum() else mark]
        phrasing.append({*stems, *map(" ".join, pairwise(framed)), " ".join(framed[:3])})
        content.append([stem for stem, stop in stemmed if not stop])
    hasher = FeatureHasher(BUCKETS, input_type="string", dtype=np.float32, alternate_sign=False)
    return Wording(words, *(sparse.csr_array(hasher.transform(rows)) for rows in (phrasing, content)))


@lru_cache(maxsize=2**16)
def _stem(word: str, code: str) -> tuple[str, bool]:
    return language(code).stem(word), language(code).is_stop_word(word)
