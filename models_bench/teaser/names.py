"""Keeps a teaser from naming anyone whom its input does not name.

No list of names is ever complete, so the rule runs the other way: a word must come from the input, or be
one that the training text or the base model's tokens show to be ordinary.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from msgspec import Struct

from corpus.text.language import Language, language
from models_bench.teaser.talks import Talk

WORD = re.compile(r"[^\W\d_]+")
# What may lie between two parts of one name, as in "J. R. O'Neil-Smith".
JOINT = re.compile(r" |-|'|(?<=\b\w)\. ?")
ORDINARY, NEVER_A_NAME = 0.3, 0.9
"""The least share of a word's uses inside a sentence that are in lower case."""
WORD_STARTS = ("▁", "Ġ")
"""How SentencePiece and byte-level BPE write the space before a word."""
TOKEN_USES = 3
"""What the base model's tokens say of a word counts as much as this many uses in the training text."""
OPENERS = 2.5
"""Tokens count the capitals that open sentences too, which makes capitals about this many times as common."""
LEAST_CAPITALISED = 0.02
"""Of a tokenizer's words. With fewer, it is taken to have been made from text without case."""
ALSO_NAMES = {"will", "may", "don", "till"}
"""Stop words that prove nothing by opening a sentence."""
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
    def learn(cls, sentences: Iterable[str], tokens: Sequence[str] = ()) -> "Vocabulary":
        """`tokens` are the base model's `whole_words`."""
        inner = Counter(word for sentence in sentences for word in WORD.findall(sentence)[1:])
        uses: Counter[str] = Counter()
        for word, count in inner.items():
            uses[word.lower()] += count
        # A script without capitals cannot tell a name from a word, so none of its words is ordinary.
        shares = {word: inner[word] / count for word, count in uses.items() if word.islower()}
        for word, share in _shares_by_rank(tokens).items():
            shares[word] = (inner[word] + TOKEN_USES * share) / (uses[word] + TOKEN_USES)
        return cls(
            ordinary=sorted(word for word, share in shares.items() if share >= ORDINARY),
            never_names=sorted(word for word, share in shares.items() if share >= NEVER_A_NAME),
            names=sorted(word for word, share in shares.items() if share < ORDINARY),
        )


def whole_words(tokenizer: Any) -> list[str]:
    """Those that it writes as one token. Tokenizers number their tokens from the commonest."""
    tokens = tokenizer.get_vocab()
    words = (
        tokenizer.convert_tokens_to_string([token]).strip()
        for token in sorted(tokens, key=tokens.__getitem__)
        if token.startswith(WORD_STARTS)
    )
    return [word for word in words if word.isalpha()]


def _shares_by_rank(tokens: Sequence[str]) -> dict[str, float]:
    """By Zipf's law, a form is as common as the inverse of its rank. One with no token is rarer than all."""
    ranks = {word: rank for rank, word in enumerate(tokens, 1)}
    if sum(map(str.istitle, ranks)) < LEAST_CAPITALISED * len(ranks):
        return {}
    return {
        word.lower(): 1 / (1 + ranks[word.lower()] / ranks.get(word.capitalize(), len(ranks)) / OPENERS)
        if word.lower() in ranks
        else 0.0
        for word in ranks
        if word.lower().islower()
    }


class NameCheck:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._ordinary, self._never_names = set(vocabulary.ordinary), set(vocabulary.never_names)
        self._names = set(vocabulary.names)
        self._stems = cache(lambda spoken: set(map(spoken.stem, self._ordinary)))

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
            word in given.words
            or word in self._ordinary
            or word.isdigit()
            or spoken.is_stop_word(word)
            # Few texts have every form of a word, and few forms have a token.
            or (word not in self._names and spoken.stem(word) in self._stems(spoken))
            for word in spoken.words(sentence)
        )

    def _names_as_given(self, sentence: str, given: "_Input", spoken: Language) -> bool:
        """Ordinary words make names too, as in "Bill Gates", and two true names can make a false one."""
        for run, opens in capitalised_runs(sentence):
            is_plain = run[0].lower() in self._never_names or is_no_name(run[0], spoken)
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


def is_no_name(word: str, spoken: Language) -> bool:
    return spoken.is_stop_word(word) and word.lower() not in ALSO_NAMES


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
