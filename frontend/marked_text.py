"""Lays out an example's text, with what the reference and the system each chose marked in it."""

from itertools import groupby
from typing import NamedTuple

from corpus.text.language import language
from corpus.text.phrases import PhraseFinder
from corpus.transcript import Utterance
from models_bench.leaderboard import Example


class Stretch(NamedTuple):
    text: str
    verdict: str
    """`matched`, `missed`, `extra`, or empty where neither chose it."""


def marked_lines(example: Example) -> list[tuple[Utterance, list[Stretch]]]:
    if not example.utterances:
        return []
    spoken = language(example.language)
    lines = {utterance.index: spoken.pieces(utterance.text) for utterance in example.utterances}
    pieces = [piece for line in lines.values() for piece in line]
    owners = [index for index, line in lines.items() for _ in line]
    finder, verdicts = PhraseFinder(pieces, spoken), [""] * len(pieces)
    # Where phrases overlap, the later one here wins, so the reference is never hidden.
    chosen = [(mark, "extra") for mark in example.predicted if not mark.matched]
    chosen += [(mark, "matched" if mark.matched else "missed") for mark in example.reference]
    for mark, verdict in chosen:
        if mark.utterance is None:
            places = _occurrences(finder, mark.text, len(pieces))
        else:
            places = [at for at, owner in enumerate(owners) if owner == mark.utterance]
        for at in places:
            verdicts[at] = verdict
    stretches: dict[int, list[Stretch]] = {index: [] for index in lines}
    for (owner, verdict), run in groupby(range(len(pieces)), key=lambda at: (owners[at], verdicts[at])):
        text = "".join([pieces[at] for at in run])
        if verdict and text[0].isspace():
            stretches[owner].append(Stretch(" ", ""))
        stretches[owner].append(Stretch(text.lstrip() if verdict else text, verdict))
    return [(utterance, stretches[utterance.index]) for utterance in example.utterances]


def _occurrences(finder: PhraseFinder, phrase: str, pieces: int) -> list[int]:
    places: list[int] = []
    start = 0
    while start < pieces and (found := finder.find(phrase, start)):
        places += found
        start = found.stop
    return places
