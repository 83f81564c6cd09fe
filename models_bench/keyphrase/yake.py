"""YAKE (Campos et al. 2020), over stems. Its library is AGPL, and cannot read text without spaces."""

import math
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import fmean, median, pstdev

from models_bench.keyphrase.candidates import Clause, candidates, key_of


def yake_scores(sentences: list[list[Clause]]) -> dict[str, float]:
    """For each candidate's key. Lower is better."""
    neighbours = Counter(
        (left.key, right.key)
        for sentence in sentences
        for clause in sentence
        for left, right in pairwise(clause)
    )
    seen_in = defaultdict(list)
    for number, sentence in enumerate(sentences):
        for clause in sentence:
            for term in clause:
                seen_in[term.key].append(number)
    occurrences = list(candidates(sentences))
    if not occurrences:
        return {}
    weights = _term_weights(sentences, seen_in, neighbours)

    scores = {}
    counts = Counter(map(key_of, occurrences))
    for key, candidate in {key_of(candidate): candidate for candidate in occurrences}.items():
        product, total = 1.0, 0.0
        for at, term in enumerate(candidate):
            if term.is_content:
                product *= weights[term.key]
                total += weights[term.key]
            else:
                # A stop word inside a phrase costs less the more surely it joins its neighbours.
                before, after = candidate[at - 1].key, candidate[at + 1].key
                joins = neighbours[before, term.key] / len(seen_in[before])
                joins *= neighbours[term.key, after] / len(seen_in[after])
                product *= 2 - joins
                total -= 1 - joins
        scores[key] = product / (counts[key] * max(1 + total, 1e-9))
    return scores


def _term_weights(
    sentences: list[list[Clause]], seen_in: dict[str, list[int]], neighbours: Counter[tuple[str, str]]
) -> dict[str, float]:
    capitalized: Counter[str] = Counter()
    content = set()
    for sentence in sentences:
        for at, term in enumerate(term for clause in sentence for term in clause):
            capitalized[term.key] += term.written.isupper() or (at > 0 and term.written[0].isupper())
            if term.is_content:
                content.add(term.key)
    to_left, to_right = defaultdict(list), defaultdict(list)
    for (left, right), count in neighbours.items():
        to_right[left].append(count)
        to_left[right].append(count)

    frequencies = [len(seen_in[key]) for key in content]
    usual, most = fmean(frequencies) + pstdev(frequencies), max(map(len, seen_in.values()))
    weights = {}
    for key in content:
        frequency, places = len(seen_in[key]), set(seen_in[key])
        variety = sum(len(side) / sum(side) for side in (to_left[key], to_right[key]) if side)
        relatedness = 1 + variety * frequency / most
        position = math.log(math.log(3 + median(places)))
        case = capitalized[key] / (1 + math.log(frequency))
        spread = len(places) / len(sentences)
        weights[key] = relatedness * position / (case + (frequency / usual + spread) / relatedness)
    return weights
