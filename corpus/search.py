"""Full-text search. The database finds the recordings, and only those on show are read for their hits."""

import re
from collections.abc import Iterable

from django.db.models import F, Q, QuerySet, TextField, Value
from django.db.models.functions import Replace, StrIndex
from django.db.models.lookups import GreaterThan
from msgspec import Struct

from corpus.models import Recording
from corpus.recordings import utterances_of
from corpus.search_index import might_hold
from corpus.text.language import Language, language
from corpus.transcript import Utterance
from workspace.errors import Refused

MOST_TERMS = 12
LONGEST_QUERY = 500
TERM = re.compile(r'["“”]([^"“”]+)["“”]?|([^\s"“”]+)')


class Hits(Struct):
    count: int
    best: list[Utterance]
    """Those with the most terms, in the order spoken."""


def matching(recordings: QuerySet[Recording], query: str) -> QuerySet[Recording]:
    """Those that hold every term. A word also finds its longer forms; "a phrase" is found as it is."""
    if not query.strip():
        return recordings
    wanted = Q(key__icontains=query.strip()) | Q(group__icontains=query.strip())
    for code in recordings.order_by().values_list("language", flat=True).distinct():
        if terms := needles(query, language(code)):
            # Without spaces, a term may begin inside a word, where no index of words would find it.
            narrowed = might_hold(terms) if language(code).spaced else Q()
            wanted |= narrowed & Q(*(_anywhere(term, language(code)) for term in terms), language=code)
    return recordings.filter(wanted)


def hits_in(recording: Recording, query: str, most: int) -> Hits:
    spoken = language(recording.language)
    terms = needles(query, spoken)
    scored = []
    for utterance in utterances_of(recording) if terms else ():
        words = _searchable(spoken.words(utterance.text), spoken)
        if score := sum(term in words for term in terms):
            scored.append((-score, utterance.index, utterance))
    return Hits(len(scored), sorted((hit for *_, hit in sorted(scored)[:most]), key=lambda hit: hit.index))


def needles(query: str, spoken: Language) -> list[str]:
    if len(query) > LONGEST_QUERY or len(TERM.findall(query)) > MOST_TERMS:
        raise Refused(
            f"A search takes {MOST_TERMS} terms and {LONGEST_QUERY} characters at most.", field="search"
        )
    found = [(spoken.words(phrase or word), bool(phrase)) for phrase, word in TERM.findall(query)]
    terms = [(_searchable(words, spoken), exact) for words, exact in found if words]
    return [term if exact else term.rstrip() for term, exact in terms]


def _searchable(words: Iterable[str], spoken: Language) -> str:
    """Where words have no spaces between them, a term alone may be cut otherwise than in its sentence."""
    return f" {' '.join(words)} " if spoken.spaced else "".join(words)


def _anywhere(term: str, spoken: Language) -> Q:
    found = Q()
    for place in ("title", "description", "transcript"):
        text = F(f"words__{place}")
        searched = text if spoken.spaced else Replace(text, Value(" "), Value(""), output_field=TextField())
        found |= Q(GreaterThan(StrIndex(searched, Value(term)), 0))
    return found
