"""What changes at the start of each utterance, with no label: words, meaning, pace and who speaks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from corpus.text.language import language
from models_bench.frozen_encoder import FrozenEncoder
from models_bench.keyphrase.recordings import Recording
from models_bench.keyphrase.word_table import word_table

Floats = NDArray[np.floating[Any]]

# The stretches compared on each side of a boundary, in words.
SCALES = (20, 60, 150, 400)
# Stems are counted in this many buckets, and speakers in at most this many, to bound the memory.
STEM_BUCKETS, SPEAKER_BUCKETS = 2048, 32
BLOCK = 2048


class Signals(Struct):
    """Each table has a row for each utterance. What is not known is NaN."""

    words: NDArray[Any]
    meanings: Floats
    cohesion: Floats
    """The first column is how much more the talk changes here than nearby, in standard deviations."""
    timing: Floats
    speakers: Floats


def measure(recording: Recording, encoder: FrozenEncoder) -> Signals:
    texts = [utterance.text for utterance in recording.utterances]
    words = word_table(texts, language(recording.language)).words
    sizes = np.bincount(words["utterance"], minlength=len(texts))
    content = words[~words["stop"]]
    substance = np.bincount(content["utterance"], minlength=len(texts))
    meanings = np.zeros((len(texts), encoder.width), np.float32)
    meanings[substance > 0] = encoder.embed([texts[at] for at in np.flatnonzero(substance)])
    meanings[substance > 0] -= meanings.sum(axis=0) / max(1, np.count_nonzero(substance))
    sides = [_Sides(sizes, scale) for scale in SCALES]
    cohesion = _cohesion(content, meanings * np.sqrt(substance, dtype=np.float32)[:, None], sizes, sides)
    timing, speakers = _timing(recording, sizes, sides), _speakers(recording, sizes, sides)
    tables = (np.array(list(columns), np.float32).T for columns in (cohesion, timing, speakers))
    return Signals(words, meanings, *tables)


def shifted(values: NDArray[Any], by: int) -> Floats:
    """Each utterance gets the value of the one `by` after it."""
    padded = np.pad(values.astype(float), abs(by), constant_values=np.nan)
    return padded[abs(by) + by :][: len(values)]


class _Sides:
    """For each utterance, those that make up `scale` words before it, and as many from it onwards."""

    def __init__(self, sizes: NDArray[Any], scale: int) -> None:
        reached = np.cumsum(np.append(0, np.maximum(sizes, 1)))
        self.here = np.arange(len(sizes))
        self.first = np.maximum(np.searchsorted(reached, reached[:-1] - scale, side="right") - 1, 0)
        self.after = np.minimum(np.searchsorted(reached, reached[:-1] + scale), len(sizes))
        self.reach = max(1, round(scale * len(sizes) / reached[-1]))
        """About how many utterances a side has."""

    def totals(self, rows: Any, block: slice = slice(None)) -> tuple[Floats, Floats]:
        first, here, after = self.first[block], self.here[block], self.after[block]
        part = rows[first[0] : after[-1]]
        part = part.toarray() if sparse.issparse(part) else part
        running = np.concatenate([np.zeros_like(part[:1]), part]).cumsum(axis=0)
        first, here, after = (running[at - first[0]] for at in (first, here, after))
        return here - first, after - here

    def means(self, values: NDArray[Any]) -> tuple[Floats, Floats]:
        before, after = self.totals(values)
        return before / np.maximum(self.here - self.first, 1), after / (self.after - self.here)

    def likeness(self, rows: Any) -> Floats:
        """The cosine between the two sides' totals."""
        parts = []
        for start in range(0, len(self.here), BLOCK):
            before, after = self.totals(rows, slice(start, start + BLOCK))
            norms = np.sqrt(np.vecdot(before, before) * np.vecdot(after, after))
            parts.append(np.vecdot(before, after) / (norms + 1e-3))
        return np.concatenate(parts)


def _cohesion(
    content: NDArray[Any], meanings: Floats, sizes: NDArray[Any], sides: list[_Sides]
) -> list[Floats]:
    count, speaking = len(sizes), content["utterance"]
    _, earliest, stem, times = np.unique(
        content["key"], return_index=True, return_inverse=True, return_counts=True
    )
    weights = (np.log((count + 1) / np.minimum(times, count)) * (times > 1)).astype(np.float32)
    buckets = min(STEM_BUCKETS, int(np.count_nonzero(weights)) + 1)
    bucket = np.cumsum(weights > 0) % buckets
    terms = sparse.csr_array((weights[stem], (speaking, bucket[stem])), shape=(count, buckets))
    latest = np.zeros(len(times), int)
    latest[stem] = speaking
    arriving = np.bincount(speaking[earliest], np.log(times), count)
    leaving = np.bincount(latest, np.log(times), count)

    columns, depths = [], []
    for side in sides:
        for rows in (terms, meanings):
            likeness = side.likeness(rows)
            likeness[0] = likeness[min(1, count - 1)]
            depths.append(_standard(uniform_filter1d(likeness, 4 * side.reach + 1) - likeness))
            lowest = -maximum_filter1d(-likeness, side.reach // 2 * 2 + 3)
            columns += [likeness, _standard(likeness), depths[-1], likeness - lowest]
        for values in (arriving, leaving, sizes):
            before, after = side.means(values / (values.mean() + 1e-9))
            columns += [before, after, after - before]
    reached = np.cumsum(sizes) - sizes
    columns += [
        reached / max(1, sizes.sum()),
        np.minimum(reached, 1000),
        np.minimum(sizes.sum() - reached, 1000),
    ]
    return [np.mean(depths, axis=0), *columns, *(shifted(sizes, by) for by in range(-2, 3))]


def _timing(recording: Recording, sizes: NDArray[Any], sides: list[_Sides]) -> Iterator[Floats]:
    starts, ends, estimated = np.array(
        [(utterance.start, utterance.end, utterance.estimated) for utterance in recording.utterances]
    ).T
    pauses = np.append(0, starts[1:] - np.maximum.accumulate(ends)[:-1])
    silences = np.maximum(pauses, 0)
    columns = [shifted(pauses, by) for by in range(-2, 3)]
    columns += [ends - starts, (ends - starts) / np.maximum(sizes, 1), _standard(np.log1p(silences))]
    columns += [maximum_filter1d(silences, width) for width in (5, 15, 41)]
    for side in sides[:3]:
        columns += [*side.means(np.log1p(silences)), *side.means((pauses < 0).astype(float))]
    unknown = maximum_filter1d(estimated, 3) > 0
    return (np.where(unknown, np.nan, column) for column in columns)


def _speakers(recording: Recording, sizes: NDArray[Any], sides: list[_Sides]) -> Iterator[Floats]:
    names, speaker = np.unique([utterance.speaker for utterance in recording.utterances], return_inverse=True)
    changes = np.append(False, np.diff(speaker) != 0)
    every, speaker = np.arange(len(sizes)), speaker % SPEAKER_BUCKETS
    said = np.zeros((len(sizes), speaker.max() + 1))
    said[every, speaker] = sizes
    overall, opening = said.sum(axis=0) / max(1, sizes.sum()), said[:30].sum(axis=0)
    columns = [shifted(changes, by) for by in range(-1, 3)]
    # Whoever speaks most at the start tends to be the one who moves the talk on.
    columns += [overall[speaker], opening[speaker] / max(1, opening.sum())]
    for side in sides:
        before, after = (total / np.maximum(total.sum(axis=1), 1)[:, None] for total in side.totals(said))
        columns += [np.abs(after - before).sum(axis=1), before.max(axis=1), after.max(axis=1)]
        columns += [before[every, speaker], after[every, speaker]]
    return (np.where(len(names) > 1, column, np.nan) for column in columns)


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + 1e-6))
