"""From a ranked shortlist to phrases: as many as are worth giving, without repeats."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.special import expit

from models_bench.keyphrase.keyphraser.candidates import Candidates
from models_bench.keyphrase.keyphraser.ranking import Shortlist
from models_bench.keyphrase.word_table import SENTENCE
from models_bench.metrics.keyphrases import precision_and_recall
from models_bench.metrics.means import harmonic_mean

MOST_PHRASES = 20


class Picking(Struct, frozen=True):
    overlap_penalty: float = 0.5
    """In log-odds, for a phrase that lies within an earlier pick or around it."""
    least_phrases: int = 3
    least_probability: float = 0.25
    """Of each further phrase."""

    def pick(self, listed: Shortlist, log_odds: NDArray[Any]) -> list[int]:
        return self.cut(*_in_order(listed, log_odds, self.overlap_penalty))

    def cut(self, rows: list[int], probabilities: NDArray[Any]) -> list[int]:
        return rows[: max(self.least_phrases, int((probabilities >= self.least_probability).sum()))]


def _in_order(listed: Shortlist, log_odds: NDArray[Any], penalty: float) -> tuple[list[int], NDArray[Any]]:
    remaining, repeated = log_odds.astype(float), np.zeros(len(log_odds))
    rows, scores = [], []
    for _ in range(min(MOST_PHRASES, len(log_odds))):
        worth = remaining - penalty * repeated
        best = int(worth.argmax())
        rows.append(int(listed.rows[best]))
        scores.append(worth[best])
        remaining[best], repeated = -np.inf, np.maximum(repeated, listed.overlap[best] ** 2)
    return rows, expit(scores)


def tune_picking(
    passages: Sequence[Candidates], shortlists: Sequence[Shortlist], log_odds: Sequence[NDArray[Any]]
) -> tuple[Picking, float, float]:
    """The picking with the best sum of F1 at 3 and at M, and those two."""
    references = [set(map(str, passage.example.reading.labelled_keys)) for passage in passages]
    keys = [list(map(str, passage.keys.tolist())) for passage in passages]
    tried = []
    for penalty in (0.5, 0.0, 1.0):
        orders = [_in_order(*scored, penalty) for scored in zip(shortlists, log_odds, strict=True)]
        for least, probability in product((3, 2, 1), (0.25, 0.2, 0.3, 0.15, 0.35, 0.4, 0.5)):
            picking = Picking(penalty, least, probability)
            picks = [
                [own[row] for row in picking.cut(*order)] for own, order in zip(keys, orders, strict=True)
            ]
            tried.append((picking, _f1(picks, references, 3), _f1(picks, references, None)))
    return max(tried, key=lambda trial: trial[1] + trial[2])


def _f1(picks: list[list[str]], references: list[set[str]], cutoff: int | None) -> float:
    pairs = [precision_and_recall(*both, cutoff) for both in zip(picks, references, strict=True)]
    return harmonic_mean(*np.mean(pairs, axis=0).tolist())


def spelling(candidates: Candidates, row: int) -> str:
    """As the passage most often writes it, or as labels do if the passage never says it."""
    reading = candidates.example.reading
    said = reading.keys == candidates.keys[row]
    if not said.any() and (known := candidates.known[row]):
        return known.text
    spellings: Counter[str] = Counter()
    for first, length in zip(reading.firsts[said], reading.lengths[said], strict=True):
        # A capital at the start of a sentence says little about the word.
        weight = 1 if reading.words["before"][first] == SENTENCE else 10
        spellings[reading.table.written(first, first + length - 1)] += weight
    return spellings.most_common(1)[0][0]
