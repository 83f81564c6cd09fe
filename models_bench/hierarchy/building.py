"""Builds a recording's Long, Medium and Short levels."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby

import numpy as np
from numpy.typing import NDArray

from annotation.hierarchies.levels import Item, Levels
from corpus.text.language import Language
from corpus.transcript import Utterance
from models_bench.hierarchy.choice import Candidate, asides, unit, worth
from models_bench.hierarchy.chunks import Chunk, semantic_chunks
from models_bench.hierarchy.clusters import clusters_of, topics_of
from models_bench.hierarchy.coreference import resolver_named
from models_bench.hierarchy.fluency import content_words, fluent
from models_bench.hierarchy.grounding import is_abridged, is_grounded
from models_bench.hierarchy.settings import Settings
from models_bench.hierarchy.summarizer import Passage, Summarize, any_of, called
from models_bench.hierarchy.turns import turns_of
from workspace.progress import Progress

Embed = Callable[[Sequence[str]], NDArray[np.float32]]
"""Gives unit vectors."""

LEAST_CONTENT_WORDS = 2
"""A chunk with fewer, such as "Okay, right.", has no Long item."""
TELLING_WORDS = 4
"""A cluster with fewer content words is left out of the next level."""
COVERED = 0.7
"""Smaller clusters are kept too, where a level would otherwise sum up less than this of the one before."""


class Builder:
    """For recordings in one language. With no `summarize`, every item is its source's own words."""

    def __init__(
        self, settings: Settings, spoken: Language, summarize: Summarize | None, embed: Embed
    ) -> None:
        self.settings, self.spoken, self.embed, self._summarize = settings, spoken, embed, summarize
        self._resolve = resolver_named(settings.coreference)

    def levels(self, utterances: Sequence[Utterance], progress: Progress) -> Levels:
        said = _Said(utterances)
        chunks = [(number, chunk) for number, turn in enumerate(self.chunks(utterances)) for chunk in turn]
        items = self.long([chunk for _, chunk in chunks], _Level(progress, "Long"))
        long = [item for item in items if item]
        turn_of = [number for (number, _), item in zip(chunks, items, strict=True) if item]
        turns = [list(members) for _, members in groupby(range(len(long)), key=turn_of.__getitem__)]
        medium = self._medium(long, turns, said, _Level(progress, "Medium"))
        short = self._short(medium, long, said, _Level(progress, "Short"))
        return Levels(long, medium, short)

    def chunks(self, utterances: Sequence[Utterance]) -> list[list[Chunk]]:
        """Of each turn."""
        turns = turns_of(utterances, self.spoken, self.settings.chunk_words)
        return [semantic_chunks(turn, self.spoken, self._resolve, self.settings) for turn in turns]

    def long(self, chunks: Sequence[Chunk], progress: Progress) -> list[Item | None]:
        passages = {}
        for at, chunk in enumerate(chunks):
            said = [sentence for sentence in chunk if not sentence.aside]
            text = self.spoken.join(_capitalised(fluent(sentence.text, self.spoken)) for sentence in said)
            if len(content_words(text, self.spoken)) >= LEAST_CONTENT_WORDS:
                passages[at] = Passage(text, called(said[0].speaker))
        items: list[Item | None] = [None] * len(chunks)
        most_plain = [self.settings.plain_words] * len(passages)
        for at, written in zip(
            passages, self._summaries([*passages.values()], most_plain, progress), strict=True
        ):
            sources = sorted({index for sentence in chunks[at] for index in sentence.utterances})
            text = written[0] if written else passages[at].text
            items[at] = Item(text, sources, verbatim=text in passages[at].text)
        return items

    def _medium(
        self, long: list[Item], turns: list[list[int]], said: "_Said", progress: Progress
    ) -> list[Item]:
        vectors = self._vectors(long, said)
        clusters = [cluster for turn in turns for cluster in self._clusters(long, vectors, turn, said)]
        return self._merged(long, vectors, self._telling(long, clusters, said), [], said, progress)

    def _short(self, medium: list[Item], long: list[Item], said: "_Said", progress: Progress) -> list[Item]:
        if not medium:
            return []
        # A Medium item is one sentence, and its Long items tell better what it is about.
        fuller = self._vectors(long, said)
        vectors = np.array([unit(fuller[item.parts].sum(axis=0)) for item in medium])
        if self.settings.topic_words:
            words = [sum(self.spoken.count_words(long[at].text) for at in item.parts) for item in medium]
            clusters = topics_of(vectors, words, self.settings)
        else:
            clusters = self._clusters(medium, vectors, list(range(len(medium))), said)
        short = self._merged(medium, vectors, self._telling(medium, clusters, said), long, said, progress)
        if not self.settings.topic_words:
            return short
        worths = [worth(said.candidate(item.text, item.verbatim), self.spoken) for item in short]
        topics = [vectors[item.parts].sum(axis=0) for item in short]
        left_out = asides(self._vectors(short, said), worths, topics)
        return [item for item, is_aside in zip(short, left_out, strict=True) if not is_aside]

    def _vectors(self, items: Sequence[Item], said: "_Said") -> NDArray[np.float32]:
        return self.embed([said.without_speakers(item.text) for item in items])

    def _clusters(
        self, items: list[Item], vectors: NDArray[np.float32], among: list[int], said: "_Said"
    ) -> list[list[int]]:
        times = [said.minutes[items[at].utterances[0]] for at in among]
        words = [self.spoken.count_words(items[at].text) for at in among]
        return [
            [among[at] for at in found] for found in clusters_of(vectors[among], times, words, self.settings)
        ]

    def _telling(self, items: list[Item], clusters: list[list[int]], said: "_Said") -> list[list[int]]:
        """Those that say enough to have an item in the next level."""
        words = [self.spoken.count_words(item.text) for item in items]
        content = [len(set(content_words(said.without_speakers(item.text), self.spoken))) for item in items]
        sizes = [
            sum(words[at] for at in cluster) if sum(content[at] for at in cluster) >= TELLING_WORDS else 0
            for cluster in clusters
        ]
        least_words = min(self.settings.least_words, _size_that_covers(sizes))
        return [cluster for cluster, size in zip(clusters, sizes, strict=True) if size >= least_words]

    def _merged(
        self,
        items: list[Item],
        vectors: NDArray[np.float32],
        clusters: list[list[int]],
        longer: list[Item],
        said: "_Said",
        progress: Progress,
    ) -> list[Item]:
        """An item for each cluster. `longer` is the level that `items` were made from, if any."""
        texts = (self.spoken.join(items[at].text for at in cluster) for cluster in clusters)
        passages = [Passage(text, mentioned=said.speakers_in(text)) for text in texts]
        # Summing up one short summary again would only distort it.
        most_plain = [self.settings.plain_words * (1 if len(cluster) > 1 else 2) for cluster in clusters]
        subject, merged = unit(vectors.sum(axis=0)), []
        for cluster, written in zip(clusters, self._summaries(passages, most_plain, progress), strict=True):
            parts = [items[at] for at in cluster]
            sources = [*parts, *(longer[at] for part in parts for at in part.parts)]
            best = self._best(written, parts, sources, vectors[cluster], subject, said)
            utterances = sorted({index for part in parts for index in part.utterances})
            merged.append(Item(best.text, utterances, cluster, best.verbatim))
        return merged

    def _best(
        self,
        written: list[str],
        parts: list[Item],
        sources: list[Item],
        vectors: NDArray[np.float32],
        subject: NDArray[np.float32],
        said: "_Said",
    ) -> Candidate:
        """Of the written sentences and the sources' own, the nearest to the cluster and the recording."""
        room = sum(self.spoken.count_words(part.text) for part in parts)
        own = {
            sentence: item.verbatim
            for item in sources
            for sentence in self.spoken.sentences(item.text)
            if self.spoken.count_words(sentence) <= room or item in parts
        }
        candidates = [
            said.candidate(text, verbatim) for text, verbatim in (dict.fromkeys(written, False) | own).items()
        ]
        found = self.embed([each.matter for each in candidates])
        likeness = (found @ (unit(vectors.sum(axis=0)) + subject)).clip(0)
        scores = likeness * [worth(each, self.spoken) for each in candidates]
        for at, (each, vector) in enumerate(zip(candidates, found, strict=True)):
            # It must not put one speaker's point into another's mouth.
            speaker = said.speakers_in(parts[int(np.argmax(vectors @ vector))].text)[:1]
            if each.text not in own and said.speakers_in(each.text)[:1] not in ((), speaker):
                scores[at] = -1
        return candidates[int(np.argmax(scores))]

    def _summaries(
        self, passages: list[Passage], most_plain: list[int], progress: Progress
    ) -> list[list[str]]:
        """The sound sentences of each summary. There are none where the source's words are to stand."""
        sizes = map(self.spoken.count_words, (each.text for each in passages))
        asked = [each for each, size, most in zip(passages, sizes, most_plain, strict=True) if size > most]
        written = dict(zip(asked, self._summarize(asked, progress), strict=True)) if self._summarize else {}
        return [
            [
                _capitalised(each)
                for each in self.spoken.sentences(written.get(passage, ""))
                if self._is_sound(each, passage)
            ]
            for passage in passages
        ]

    def _is_sound(self, sentence: str, passage: Passage) -> bool:
        spoken, words = self.spoken, self.spoken.words(sentence)
        triples = list(zip(words, words[1:], words[2:], strict=False))
        return (
            spoken.count_words(sentence) < spoken.count_words(passage.text)
            # One that ran out of tokens, or went round in circles, is no sentence.
            and spoken.ends_sentence(spoken.pieces(sentence)[-1])
            and len(set(triples)) == len(triples)
            and ("?" in passage.text or "?" not in sentence)
            and is_grounded(sentence, str(passage), spoken)
            and (self.settings.paraphrases or is_abridged(passage.unnamed(sentence), passage.text, spoken))
        )


class _Said:
    def __init__(self, utterances: Sequence[Utterance]) -> None:
        self.minutes = {utterance.index: utterance.start_ms / 60_000 for utterance in utterances}
        self._speakers = any_of({called(utterance.speaker) for utterance in utterances})

    def without_speakers(self, text: str) -> str:
        """Items are to cluster by what was said, and not by who said it."""
        return self._speakers.sub("", text)

    def candidate(self, text: str, verbatim: bool) -> Candidate:
        return Candidate(text, self.without_speakers(text), verbatim)

    def speakers_in(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._speakers.findall(text)))


def _size_that_covers(sizes: list[int]) -> int:
    """The clusters of at least this size hold the share COVERED of all the words."""
    ordered, wanted = sorted(sizes, reverse=True), COVERED * sum(sizes)
    return next((size for size, held in zip(ordered, accumulate(ordered), strict=True) if held >= wanted), 0)


class _Level(Progress):
    def __init__(self, progress: Progress, name: str) -> None:
        self._progress, self._name = progress, name

    def advance(self, stage: str, done: float, total: float) -> None:
        self._progress.advance(f"Writing the {self._name} level", done, total)

    def log(self, line: str) -> None:
        self._progress.log(line)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
