"""Whether a summary keeps to its source: no new name, no new number, and mostly the same matter."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from corpus.text.forms import asr_like
from corpus.text.language import Language, language
from models_bench.hierarchy.fluency import content_words
from models_bench.teaser.names import ALSO_NAMES, WORD, capitalised_runs, is_no_name

LEAST_SHARED = 0.7
"""Of a summary's content words, other than those that only report speech."""
NEUTRAL = {"speaker", "ask", "discuss", "explain", "say", "suggest", "talk", "tell", "think"}
REPORTING = NEUTRAL | {"advis", "agre", "believ", "go", "want", "wonder"}
DENIAL = re.compile(
    r"\b(?:not|no|never|nobody|nothing|none|neither|cannot|without)\b|n['’]t\b", re.IGNORECASE
)
CLAUSE_END = re.compile(r"; |, (?:and|but|so) ")
COUNTS = [*range(30), *range(30, 100, 10), *range(100, 1001, 100), 10**6, 10**9, 10**12]


def is_grounded(summary: str, source: str, spoken: Language) -> bool:
    stems = set(map(spoken.stem, spoken.words(source)))
    telling = [stem for stem in map(spoken.stem, content_words(summary, spoken)) if stem not in REPORTING]
    shared = [stem in stems for stem in telling]
    # Without capitals to go by, any new word might be a name.
    least = LEAST_SHARED if _has_capitals(summary) and _has_capitals(source) else 1
    return (
        0 < least * len(shared) <= sum(shared)
        and _numbers(summary, spoken) <= _numbers(source, spoken)
        and all(_is_in(name, source) for name in _names(summary, spoken))
    )


def is_abridged(summary: str, source: str, spoken: Language) -> bool:
    """Whether each clause only shortens one clause of the source, and denies what that one denies.

    A small model goes wrong where it joins the words of two clauses, or adds one of its own.
    """
    said = list(_clauses(source, spoken))
    return all(
        any(matter <= theirs and denies == they_deny for theirs, they_deny in said)
        for matter, denies in _clauses(summary, spoken)
        if matter
    )


def _clauses(text: str, spoken: Language) -> Iterator[tuple[set[str], bool]]:
    """The stems of each one's content words, and whether it has a denial."""
    for sentence in spoken.sentences(text):
        for clause in CLAUSE_END.split(sentence):
            yield set(map(spoken.stem, content_words(clause, spoken))) - NEUTRAL, bool(DENIAL.search(clause))


def _has_capitals(text: str) -> bool:
    return text != text.lower()


def _names(text: str, spoken: Language) -> Iterator[list[str]]:
    for sentence in spoken.sentences(text):
        for run, opens in capitalised_runs(sentence):
            plain = opens and is_no_name(run[0], spoken)
            if (name := run[plain:]) not in ([], ["I"]):
                yield name


def _is_in(name: list[str], source: str) -> bool:
    words = WORD.findall(source)
    if len(name) == 1 and name[0].lower() in ALSO_NAMES:
        return name[0] in words
    return f" {' '.join(name).lower()} " in f" {' '.join(words).lower()} "


def _numbers(text: str, spoken: Language) -> set[str]:
    """In words, so that 25 is "twenty five", and neither is "twenty"."""
    known = _number_words(spoken.code)
    runs = (
        groupby(spoken.words(asr_like(clause, spoken)), key=lambda word: word in known or word.isdigit())
        for sentence in spoken.sentences(text)
        for clause in sentence.split(", ")
    )
    return {" ".join(words) for clause in runs for is_number, words in clause if is_number}


@cache
def _number_words(code: str) -> set[str]:
    spoken = language(code)
    words = set(spoken.words(asr_like(" , ".join(map(str, COUNTS)), spoken)))
    if code == "en":
        words |= {"dozen", "hundreds", "thousands", "millions", "billions", "twice", "half"}
        words |= set(asr_like(" ".join(f"{count}th" for count in COUNTS[1:]), spoken).split())
    return words
