"""Keeps a teaser from naming anyone whom its input does not name.

No list of names is ever complete, so the rule runs the other way: a word must come from the input, or be
one that the training text shows to be ordinary.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct

from corpus.text.language import Language, language
from models_bench.teaser.talks import Talk

WORD = re.compile(r"[^\W\d_]+")
# What may lie between two parts of one name, as in "J. R. O'Neil-Smith".
JOINT = re.compile(r" |-|'|(?<=\b\w)\. ?")
ORDINARY, NEVER_A_NAME = 0.3, 0.9
"""The least share of a word's uses inside a sentence that are in lower case."""
LONGEST_ROLE = 4
VERBS = {"argues", "asked", "asks", "explains", "follow", "join", "meet", "says", "suggests", "watch"}
"""They often stand before a speaker's role, and are no part of it."""


class Vocabulary(Struct):
    ordinary: list[str]
    """May stand in lower case, like "bill"."""
    never_names: list[str]
    """May also open a sentence."""
    names: list[str]

    @classmethod
    def learn(cls, sentences: Iterable[str]) -> "Vocabulary":
        inner = Counter(word for sentence in sentences for word in WORD.findall(sentence)[1:])
        uses: Counter[str] = Counter()
        for word, count in inner.items():
            uses[word.lower()] += count
        # A script without capitals cannot tell a name from a word, so none of its words is ordinary.
        shares = {word: inner[word] / count for word, count in uses.items() if word.islower()}
        return cls(
            ordinary=sorted(word for word, share in shares.items() if share >= ORDINARY),
            never_names=sorted(word for word, share in shares.items() if share >= NEVER_A_NAME),
            names=sorted(word for word, share in shares.items() if share < ORDINARY),
        )


class NameCheck:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._ordinary, self._never_names = set(vocabulary.ordinary), set(vocabulary.never_names)
        self._names = set(vocabulary.names)

    def grounded(self, sentences: Iterable[str], talk: Talk) -> list[str]:
        """Those of the sentences that name only whom the talk names."""
        spoken, given = language(talk.language), _Input(talk)
        return [
            each
            for each in sentences
            if self._has_known_words(each, given, spoken) and self._names_as_given(each, given, spoken)
        ]

    def _has_known_words(self, sentence: str, given: "_Input", spoken: Language) -> bool:
        return all(
            word in given.words or word in self._ordinary or word.isdigit() or spoken.is_stop_word(word)
            for word in spoken.words(sentence)
        )

    def _names_as_given(self, sentence: str, given: "_Input", spoken: Language) -> bool:
        """Ordinary words make names too, as in "Bill Gates", and two true names can make a false one."""
        for run, opens in capitalised_runs(sentence):
            first = run[0].lower()
            is_plain = first in self._never_names or (
                spoken.is_stop_word(first) and first not in self._ordinary
            )
            name = run[1:] if opens and is_plain else run
            if name in ([], ["I"]):
                continue
            if len(name) > 1:
                is_given = f" {' '.join(name).lower()} " in given.text
            else:
                # "the bill" does not name Bill, but a recogniser's "obama" does name Obama.
                word = name[0].lower()
                is_given = name[0] in given.written or (
                    word in given.words and (word in self._names or word not in self._ordinary)
                )
            if not is_given:
                return False
        return True


class _Input:
    def __init__(self, talk: Talk) -> None:
        lines = [talk.title, talk.group, *talk.utterances]
        words = [WORD.findall(line) for line in lines]
        self.written = {word for line in words for word in line}
        self.words = set(language(talk.language).words(" ".join(lines)))
        self.text = f" {' | '.join(map(' '.join, words)).lower()} "


def capitalised_runs(sentence: str) -> list[tuple[list[str], bool]]:
    """Each run of capitalised words, and whether it opens the sentence or a quotation."""
    runs: list[tuple[list[str], bool]] = []
    for capitalised, words in groupby(WORD.finditer(sentence), key=lambda word: word[0][0].isupper()):
        end = None
        for word in words if capitalised else ():
            if end is not None and JOINT.fullmatch(sentence, end, word.start()):
                runs[-1][0].append(word[0])
            else:
                before = sentence[: word.start()].rstrip()
                runs.append(
                    ([word[0]], not WORD.search(before) or before.endswith(('"', "“", ":", "?", "!")))
                )
            end = word.end()
    return runs


def without_speaker(description: str, group: str, spoken: Language) -> str:
    """An English target for an input that lacks its group, so that training never rewards a guess at it.

    The role goes with the name: "Here, marine biologist Ann Lee dives" becomes "Here, the speaker dives".
    """
    parts = [part for part in group.split() if part[0].isupper()]
    if spoken.code != "en" or not parts:
        return description
    part = "|".join(map(re.escape, sorted(parts, key=len, reverse=True)))
    pieces = re.split(rf"(?<!\w)(?:{re.escape(group)}|(?:{part})(?: (?:{part}))*)(?!\w)", description)
    written = pieces[0]
    for piece in pieces[1:]:
        before = written.split()
        for _ in range(LONGEST_ROLE):
            last = before[-1].lower() if before else ""
            is_role = last.replace("-", "").isalpha() and not spoken.is_stop_word(last) and last not in VERBS
            if is_role or last in ("the", "a", "an"):
                before.pop()
        opens = not before or spoken.ends_sentence(before[-1])
        written = " ".join([*before, "The speaker" if opens else "the speaker"]) + piece
    return written
