"""Fuses a community of like utterances into one sentence: the best path through their word graph."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import yen

from models_bench.summarize.flucovrank.resources import Resources
from models_bench.summarize.flucovrank.words import Sentence, Word

START, END = 0, 1
PATHS = 200
MOST_PATHS_TRIED = 1000
LEAST_WORDS = 6
SYNONYMS = 0.85
"""The cosine at which two words of one part of speech share a node."""


class WordGraph:
    def __init__(self, sentences: Sequence[Sentence], resources: Resources) -> None:
        self.words = [Word("<s>", "", ""), Word("</s>", "", "")]
        self._resources = resources
        self._neighbours: defaultdict[int, Counter[tuple[int, str]]] = defaultdict(Counter)
        self._walks = [self._add(sentence) for sentence in sentences]

    def _add(self, sentence: Sentence) -> list[int]:
        walk, earlier = [START], range(2, len(self.words))
        framed = ["<s>", *(word.text for word in sentence), "</s>"]
        for at, word in enumerate(sentence):
            context = [(-1, framed[at]), (1, framed[at + 2])]
            shared = {
                node: sum(self._neighbours[node][side] for side in context)
                for node in earlier
                if node not in walk and self._alike(word, self.words[node])
            }
            # A stop word joins a node only where a word beside it agrees.
            fitting = [node for node in shared if word.stem or shared[node]]
            walk.append(max(fitting, key=shared.__getitem__, default=len(self.words)))
            if not fitting:
                self.words.append(word)
            self._neighbours[walk[-1]].update(context)
        return [*walk, END]

    def _alike(self, word: Word, other: Word) -> bool:
        if word.part != other.part or word.text == other.text or not (word.stem and other.stem):
            return word == other
        return bool(np.vecdot(*self._resources.vectors([word.text, other.text])) >= SYNONYMS)

    def weights(self) -> csr_array:
        """An edge is light where its two words are frequent, and often come close together."""
        frequency = Counter(node for walk in self._walks for node in walk)
        places = [{node: at for at, node in enumerate(walk)} for walk in self._walks]
        weights = np.zeros((len(self.words), len(self.words)))
        for one, other in {edge for walk in self._walks for edge in pairwise(walk)}:
            gaps = (at[other] - at[one] for at in places if one in at and other in at)
            nearness = sum(1 / gap for gap in gaps if gap > 0)
            weights[one, other] = (1 / frequency[one] + 1 / frequency[other]) / nearness
        return csr_array(weights)

    def lightest_paths(self, count: int) -> list[tuple[float, Sentence]]:
        paths = []
        for weight, before in zip(
            *yen(self.weights(), START, END, count, return_predecessors=True), strict=True
        ):
            nodes = [before[END]]
            while nodes[-1] != START:
                nodes.append(before[nodes[-1]])
            paths.append((float(weight), tuple(self.words[node] for node in reversed(nodes[:-1]))))
        return paths


def fuse(community: Sequence[Sentence], tfidf: Mapping[str, float], resources: Resources) -> Sentence:
    """`tfidf` weighs each stem."""
    graph = WordGraph(community, resources)
    paths = _acceptable(tried := graph.lightest_paths(PATHS))
    if len(tried) == PATHS and len(paths) < PATHS:
        paths = _acceptable(graph.lightest_paths(MOST_PATHS_TRIED))[:PATHS]

    def noun_weight(words: Sequence[Word]) -> float:
        return sum(tfidf[stem] for stem in sorted({w.stem for w in words if w.stem and w.part == "NN"}))

    def merit(path: tuple[float, Sentence]) -> float:
        weight, words = path
        coverage = noun_weight(words) / nouns if nouns else 1
        return len(words) * resources.fluency([word.text for word in words]) * coverage / weight

    nouns = noun_weight(graph.words)
    return max(paths, key=merit)[1]


def _acceptable(paths: list[tuple[float, Sentence]]) -> list[tuple[float, Sentence]]:
    """Those with a verb and enough words. Where there are none the length gives way, and then the verb."""
    with_verb = [path for path in paths if any(word.part == "VB" for word in path[1])] or paths
    least = min(LEAST_WORDS, max(len(words) for _, words in with_verb))
    return [path for path in with_verb if len(path[1]) >= least]
