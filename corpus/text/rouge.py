"""ROUGE (Lin, 2004): F-measures, with the longest common subsequence of the whole text."""

from functools import cache
from types import SimpleNamespace
from typing import Any

from msgspec import Struct

from corpus.text.language import Language
from corpus.text.language import language as find_language


class RougeScores(Struct, frozen=True):
    rouge1: float
    rouge2: float
    rougeL: float  # noqa: N815


def rouge(reference: str, prediction: str, language: Language | str, *, stemmed: bool = False) -> RougeScores:
    scorer = _scorer(find_language(language) if isinstance(language, str) else language, stemmed)
    scores = scorer.score(reference, prediction)
    return RougeScores(**{name: float(score.fmeasure) for name, score in scores.items()})


@cache
def _scorer(language: Language, stemmed: bool) -> Any:
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score.tokenizers import DefaultTokenizer

    def words(text: str) -> list[str]:
        return [language.stem(word) if stemmed else word for word in language.words(text)]

    # The library's tokenizer keeps only a-z and digits. English uses it, to compare with published scores.
    tokenizer = DefaultTokenizer(stemmed) if language.code == "en" else SimpleNamespace(tokenize=words)
    return RougeScorer(RougeScores.__struct_fields__, tokenizer=tokenizer)
