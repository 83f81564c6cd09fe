"""Takes the noise of speech out of a sentence, and finds the words that say something."""

import re

from corpus.text.forms import ANNOTATION, LOOSE_STOP, without_tags
from corpus.text.language import Language

SPELLED = re.compile(r"\b(?:[A-Z]_)+")
"""As the AMI and ICSI corpora write letters: T_V_."""
FILLER = re.compile(
    r",? ?(?<![\w'-])(?:[Uu]h-huh|[Mm]m-hmm|[Uu]h+m?|[Uu]m+|[Ee]rm?|[Hh]m+|[Mm]m+|[Aa]h|[Ee]h)(?![\w'-]),?"
)
HEDGE = re.compile(
    r"(?:^|, )(?:you know|like|I guess|well),|,? ?(?<!what )\bI mean\b,?|\bbasically\b,?", re.IGNORECASE
)
OPENER = re.compile(r"^(?:(?:and|so|but|oh|ok|okay|yeah|yep|alright|anyway)\b[ ,.]+)+(?=\w)", re.IGNORECASE)
# "the the", "we have to we have to", and a word that is broken off and begun again: "th that".
REPEAT = re.compile(r"(?<![\w'-])((?:[^\W\d]|')+(?: (?:[^\W\d]|')+){0,3}),? (?=\1(?!\w))", re.IGNORECASE)
BROKEN_OFF = re.compile(r"(?<![\w'’.-])([b-hj-z]|th|wh|sh) (?=(?i:\1))")


def fluent(sentence: str, spoken: Language) -> str:
    """Only English has rules for fillers and restarts. No word is added or changed."""
    text = " ".join(ANNOTATION.sub(" ", without_tags(sentence)).split())
    if spoken.code == "en":
        text = SPELLED.sub(lambda letters: letters[0].replace("_", ""), text)
        for noise in (HEDGE, FILLER, BROKEN_OFF, REPEAT, OPENER, HEDGE):
            text = " ".join(noise.sub(" ", text).split()).lstrip(",. ")
    return LOOSE_STOP.sub("", text)


def content_words(text: str, spoken: Language) -> list[str]:
    return [word for word in spoken.words(text) if not spoken.is_stop_word(word)]
