"""Finds the mentions of one thing across a turn's sentences. The default is a rule, and not a model."""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import NamedTuple, cast

from corpus.text.language import Language
from workspace.errors import Refused


class Mention(NamedTuple):
    sentence: int
    text: str


Resolver = Callable[[Sequence[str], Language], Sequence[Sequence[Mention]]]
"""Gives a chain of mentions for each entity of a turn's sentences."""

DETERMINERS = {"a", "an", "the", "this", "these", "those", "my", "your", "our", "his", "her", "its", "their"}
PRONOUNS = {"it", "its", "he", "him", "his", "she", "her", "they", "them", "their"}
POINTERS = {"this", "that", "these", "those", "which"}
"""They count as pronouns at the start of a sentence."""
PRONOUN_REACH = 2
"""In sentences."""
PHRASE_WORDS = 2


def resolver_named(name: str) -> Resolver:
    if name == "rule":
        return link_by_rule
    try:
        found = resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        found = None
    if not callable(found):
        raise Refused(f"coreference must be `rule` or a `module:function` that imports, not {name}.")
    return cast(Resolver, found)


def link_by_rule(sentences: Sequence[str], spoken: Language) -> list[list[Mention]]:
    """An entity is a name, or one of the two content words after a determiner, and its stem mentions it.

    A pronoun mentions the latest entity within reach. Outside English, every content word is an entity and
    pronouns are not linked.
    """
    chains: dict[str, list[Mention]] = {}
    latest: list[Mention] = []
    for at, sentence in enumerate(sentences):
        names = {word for piece in sentence.split()[1:] if piece[0].isupper() for word in spoken.words(piece)}
        opened, room = False, 0
        for word in spoken.words(sentence):
            if not spoken.is_stop_word(word):
                if spoken.code != "en" or room or word in names or spoken.stem(word) in chains:
                    latest = chains.setdefault(spoken.stem(word), [])
                    latest.append(Mention(at, word))
                opened, room = True, max(0, room - 1)
            elif spoken.code == "en":
                refers = word in PRONOUNS or (word in POINTERS and not opened)
                if refers and latest and at - latest[-1].sentence <= PRONOUN_REACH:
                    latest.append(Mention(at, word))
                room = PHRASE_WORDS if word in DETERMINERS else 0
    return list(chains.values())
