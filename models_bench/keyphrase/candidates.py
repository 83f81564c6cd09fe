"""The phrases that `tfidf` and `yake` choose among: up to three words, with no stop word at either end."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from corpus.text.language import Language, language
from corpus.text.phrases import phrase_key
from models_bench.keyphrase.passages import Passage

MOST_WORDS = 3
# A full stop, comma or colon with no space after it is inside a word or a number.
PAUSE = re.compile(r"""[.,:](?!\w)|[;!?()\[\]"“”…—。、，？！「」]| [-–] """)


class Term(NamedTuple):
    written: str
    key: str
    is_content: bool


Clause = list[Term]


def sentences_of(passage: Passage) -> list[list[Clause]]:
    """Each sentence as its stretches between punctuation, which no phrase crosses."""
    spoken = language(passage.language)
    return [
        [_terms(clause, spoken) for clause in PAUSE.split(sentence)]
        for utterance in passage.utterances
        for sentence in spoken.sentences(utterance)
    ]


def candidates(sentences: list[list[Clause]]) -> Iterator[Clause]:
    """Every occurrence, in order."""
    for sentence in sentences:
        for clause in sentence:
            for at, term in enumerate(clause):
                if term.is_content:
                    ends = range(at, min(at + MOST_WORDS, len(clause)))
                    yield from (clause[at : end + 1] for end in ends if clause[end].is_content)


def key_of(candidate: Clause) -> str:
    return " ".join([term.key for term in candidate])


def _terms(clause: str, spoken: Language) -> Clause:
    return [_term(word, spoken) for word in (clause.split() if spoken.spaced else spoken.words(clause))]


@lru_cache(maxsize=2**16)
def _term(written: str, spoken: Language) -> Term:
    words = spoken.words(written)
    # "Don't" and "uh-huh" are two words each, and neither part says anything.
    is_content = any(len(word) > 2 * spoken.spaced and not spoken.is_stop_word(word) for word in words)
    is_content &= not spoken.is_stop_word(written.replace("’", "'")) and not "".join(words).isdigit()
    return Term(written, phrase_key(written, spoken), is_content)
