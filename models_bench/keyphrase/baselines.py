"""Extractors and segmenters that need no training run."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from annotation.releases.format import SegmentRow, read_table
from corpus.text.language import language
from models_bench.keyphrase.candidates import Clause, candidates, key_of, sentences_of
from models_bench.keyphrase.passages import Extractor, Passage
from models_bench.keyphrase.recordings import Recording, Segmenter
from models_bench.keyphrase.yake import yake_scores
from models_bench.metrics.keyphrases import distinct
from models_bench.run_folder import Level
from workspace.errors import Refused
from workspace.progress import Progress

PHRASES = 5
USUAL_WORDS: dict[Level, int] = {"paragraphs": 200, "chapters": 1000}


def tfidf(passages: Sequence[Passage], progress: Progress) -> list[list[str]]:
    """Rarity is counted over the passages that it is given, so it needs nothing else."""
    holding: Counter[str] = Counter()
    for _, sentences in _read(passages, "Counting phrases", progress):
        holding.update(set(map(key_of, candidates(sentences))))
    found = []
    for passage, sentences in _read(passages, "Finding keyphrases", progress):
        counts = Counter(map(key_of, candidates(sentences)))
        scores = {key: -count * math.log((1 + len(passages)) / holding[key]) for key, count in counts.items()}
        found.append(_lowest(scores, passage, sentences))
    return found


def yake(passages: Sequence[Passage], progress: Progress) -> list[list[str]]:
    return [
        _lowest(yake_scores(sentences), passage, sentences)
        for passage, sentences in _read(passages, "Finding keyphrases", progress)
    ]


def commonest(release: Path | None, level: Level) -> Extractor:
    if release is None:
        raise Refused(
            "commonest counts a release's training phrases, so it can be scored but cannot predict."
        )
    counts: Counter[str] = Counter()
    written: dict[str, str] = {}
    for row in read_table(release, level, "train", SegmentRow):
        for key, phrase in distinct([each.text for each in row.keyphrases], language(row.language)).items():
            counts[key] += 1
            written.setdefault(key, phrase)
    phrases = [written[key] for key, _ in counts.most_common(PHRASES)]
    return lambda passages, progress: [phrases for _ in passages]


def oracle(passages: Sequence[Passage], progress: Progress) -> list[list[str]]:
    return [passage.keyphrases for passage in passages]


def no_boundary(recordings: Sequence[Recording], progress: Progress) -> list[list[int]]:
    return [[0] for _ in recordings]


def even(release: Path | None, level: Level) -> Segmenter:
    """Segments have the mean length of the train split's, or the usual one where there are none."""
    rows = read_table(release, level, "train", SegmentRow) if release else ()
    lengths = [language(row.language).count_words(row.text) for row in rows]
    words = sum(lengths) / len(lengths) if any(lengths) else USUAL_WORDS[level]
    return lambda recordings, progress: [
        cut_evenly([utterance.word_count for utterance in recording.utterances], words)
        for recording in recordings
    ]


def cut_evenly(word_counts: Sequence[int], words: float) -> list[int]:
    """Where equal parts of about `words` words start. An utterance goes to the part that holds its middle."""
    total = sum(word_counts) or 1
    parts = max(1, round(total / words))
    firsts: dict[int, int] = {}
    for at, (count, end) in enumerate(zip(word_counts, accumulate(word_counts), strict=True)):
        firsts.setdefault(min(int((end - count / 2) * parts / total), parts - 1), at)
    return list(firsts.values())


def _read(
    passages: Sequence[Passage], stage: str, progress: Progress
) -> Iterator[tuple[Passage, list[list[Clause]]]]:
    for done, passage in enumerate(passages, start=1):
        yield passage, sentences_of(passage)
        progress.advance(stage, done, len(passages))


def _lowest(scores: Mapping[str, float], passage: Passage, sentences: list[list[Clause]]) -> list[str]:
    """As each was first said. Ties favour the earlier phrase."""
    said: dict[str, Clause] = {}
    for candidate in candidates(sentences):
        said.setdefault(key_of(candidate), candidate)
    best = sorted(said, key=scores.__getitem__)[:PHRASES]
    return [language(passage.language).join([term.written for term in said[key]]) for key in best]
