"""A passage's phrases as the one text that a generator writes: "first phrase; second phrase"."""

from collections.abc import Sequence

from models_bench.seq2seq.prompts import Prompts

CUE = "\nKeyphrases:"
SEPARATOR = ";"


def joined(phrases: Sequence[str]) -> str:
    return f"{SEPARATOR} ".join(phrase.replace(SEPARATOR, ",") for phrase in phrases)


def phrases_of(written: list[int], prompts: Prompts) -> list[str]:
    phrases = [phrase.strip() for phrase in prompts.text(written).split(SEPARATOR)]
    # Where the tokens ran out, the last phrase is only the start of one.
    return phrases if prompts.end in written else phrases[:-1]
