"""A clip's utterances as tagged words, cleaned of what only speech has."""

import re
from typing import NamedTuple

from textblob.en import tag

from corpus.text.language import language
from models_bench.summarize.clips import Clip

FILLERS = re.compile(r"u+[hm]+|e+r+m*|h*m+|mhm|huh|[aoe]+h|okay|ok|kay|yeah|yep|yup")
# The trigram model and the tagger know "don't" as one word.
ENGLISH_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
LEAST_CONTENT_WORDS = 3
LONGEST_REPEAT = 3


class Word(NamedTuple):
    text: str
    part: str
    """Of speech: the first two letters of its Penn Treebank tag, so NN for any noun and VB for any verb."""
    stem: str
    """Empty for a stop word."""


Sentence = tuple[Word, ...]


def sentences_of(clip: Clip) -> list[Sentence]:
    """Without fillers, immediate repeats, duplicates, and utterances that say too little."""
    spoken, sentences = language(clip.language), []
    for utterance in clip.utterances:
        if spoken.code == "en":
            said = ENGLISH_WORD.findall(utterance.text.lower().replace("’", "'"))
        else:
            said = spoken.words(utterance.text)
        words = without_repeats([word for word in said if not FILLERS.fullmatch(word)])
        heads = [word.partition("'")[0] for word in words]
        stems = ["" if spoken.is_stop_word(head) else spoken.stem(head) for head in heads]
        if sum(map(bool, stems)) >= LEAST_CONTENT_WORDS:
            parts = [part[:2] for _, part in tag(" ".join(words), tokenize=False)]
            sentences.append(tuple(map(Word, words, parts, stems)))
    return list(dict.fromkeys(sentences))


def without_repeats(words: list[str]) -> list[str]:
    """ "we we need to need to go" becomes "we need to go"."""
    kept: list[str] = []
    for word in words:
        kept.append(word)
        for size in range(1, LONGEST_REPEAT + 1):
            if kept[-size:] == kept[-2 * size : -size]:
                del kept[-size:]
                break
    return kept
