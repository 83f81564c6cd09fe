"""Builds a recording's Long, Medium and Short levels."""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby

import numpy as np
from numpy.typing import NDArray

from annotation.hierarchies.levels import Item, Levels
from corpus.text.language import Language
from corpus.transcript import Utterance
from models_bench.hierarchy.chunks import Chunk, semantic_chunks
from models_bench.hierarchy.clusters import clusters_of
from models_bench.hierarchy.coreference import resolver_named
from models_bench.hierarchy.fluency import content_words, fluent
from models_bench.hierarchy.grounding import is_grounded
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
LEAST_LIKENESS = 0.85
"""A cluster's summary must be this near its centre, beside the central item's best sentence, its fallback."""


class Builder:
    """For recordings in one language. With no `summarize`, every item is its source's own words."""

    def __init__(
        self, settings: Settings, spoken: Language, summarize: Summarize | None, embed: Embed
    ) -> None:
        self.settings, self.spoken, self.embed, self._summarize = settings, spoken, embed, summarize
        self._resolve = resolver_named(settings.coreference)

    def levels(self, utterances: Sequence[Utterance], progress: Progress) -> Levels:
        settings, said = self.settings, _Said(utterances)
        chunks = [(number, chunk) for number, turn in enumerate(self.chunks(utterances)) for chunk in turn]
        items = self.long([chunk for _, chunk in chunks], _Level(progress, "Long"))
        long = [item for item in items if item]
        turn_of = [number for (number, _), item in zip(chunks, items, strict=True) if item]
        turns = [list(members) for _, members in groupby(range(len(long)), key=turn_of.__getitem__)]
        bounds = settings.medium_distance, settings.medium_least_words
        medium = self._merged(long, turns, said, *bounds, _Level(progress, "Medium"))
        bounds = settings.short_distance, settings.short_least_words
        short = self._merged(medium, [list(range(len(medium)))], said, *bounds, _Level(progress, "Short"))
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
            items[at] = Item(written[0] if written else passages[at].text, sources, verbatim=not written)
        return items

    def _merged(
        self,
        items: list[Item],
        groups: list[list[int]],
        said: "_Said",
        threshold: float,
        least_words: int,
        progress: Progress,
    ) -> list[Item]:
        """The next shorter level. Items are clustered only within their `groups`."""
        matters = [said.without_speakers(item.text) for item in items]
        vectors, words = self.embed(matters), [self.spoken.count_words(item.text) for item in items]
        content = [len(set(content_words(matter, self.spoken))) for matter in matters]
        clusters = []
        for group in groups:
            times, sizes = (
                [said.minutes[items[at].utterances[0]] for at in group],
                [words[at] for at in group],
            )
            found = clusters_of(vectors[group], times, sizes, threshold, self.settings)
            clusters += [[group[at] for at in cluster] for cluster in found]
        sizes = [
            sum(words[at] for at in cluster) if sum(content[at] for at in cluster) >= TELLING_WORDS else 0
            for cluster in clusters
        ]
        least_words = min(least_words, _size_that_covers(sizes))
        clusters = [cluster for cluster, size in zip(clusters, sizes, strict=True) if size >= least_words]

        texts = (self.spoken.join(items[at].text for at in cluster) for cluster in clusters)
        passages = [Passage(text, mentioned=said.speakers_in(text)) for text in texts]
        # Summing up one short summary again would only distort it.
        most_plain = [self.settings.plain_words * (1 if len(cluster) > 1 else 2) for cluster in clusters]
        merged = []
        for cluster, written in zip(clusters, self._summaries(passages, most_plain, progress), strict=True):
            parts = [items[at] for at in cluster]
            worths = [_worth(items[at], content[at], self.spoken) for at in cluster]
            text, verbatim = self._best(written, parts, vectors[cluster], worths, said)
            merged.append(
                Item(text, sorted({index for it in parts for index in it.utterances}), cluster, verbatim)
            )
        return merged

    def _best(
        self,
        written: list[str],
        parts: list[Item],
        vectors: NDArray[np.float32],
        worths: list[float],
        said: "_Said",
    ) -> tuple[str, bool]:
        """The sentence that stands for a cluster, and whether it is as a speaker said it."""
        centre = vectors.sum(axis=0)
        central = int(np.argmax(vectors @ centre * worths))
        own = self.spoken.sentences(parts[central].text)
        found = self.embed([said.without_speakers(each) for each in (*written, *own)])
        likeness = found @ centre
        text = own[int(np.argmax(likeness[len(written) :]))]
        least = LEAST_LIKENESS * likeness[len(written) :].max()
        for sentence, vector, like in zip(written, found, likeness, strict=False):
            # It must not put one speaker's point into another's mouth.
            nearest = parts[int(np.argmax(vectors @ vector))]
            if like >= least and said.speakers_in(sentence)[:1] in ((), said.speakers_in(nearest.text)[:1]):
                text, least = sentence, like
        return text, any(part.verbatim and text in part.text for part in parts)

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
        )


class _Said:
    def __init__(self, utterances: Sequence[Utterance]) -> None:
        self.minutes = {utterance.index: utterance.start_ms / 60_000 for utterance in utterances}
        self._speakers = any_of({called(utterance.speaker) for utterance in utterances})

    def without_speakers(self, text: str) -> str:
        """Items are to cluster by what was said, and not by who said it."""
        return self._speakers.sub("", text)

    def speakers_in(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._speakers.findall(text)))


def _size_that_covers(sizes: list[int]) -> int:
    """The clusters of at least this size hold the share COVERED of all the words."""
    ordered, wanted = sorted(sizes, reverse=True), COVERED * sum(sizes)
    return next((size for size, held in zip(ordered, accumulate(ordered), strict=True) if held >= wanted), 0)


def _worth(item: Item, content: int, spoken: Language) -> float:
    """As the one that stands for its cluster. Talk is often fragments, and a written sentence never is."""
    whole = 1 if not item.verbatim else 0.8 if spoken.ends_sentence(spoken.pieces(item.text)[-1]) else 0.6
    return whole * min(1, content / (TELLING_WORDS + 1))


class _Level(Progress):
    def __init__(self, progress: Progress, name: str) -> None:
        self._progress, self._name = progress, name

    def advance(self, stage: str, done: float, total: float) -> None:
        self._progress.advance(f"Writing the {self._name} level", done, total)

    def log(self, line: str) -> None:
        self._progress.log(line)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
