"""What can be said of each utterance with no label: its size, its turn, its timing and how central it is."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse
from scipy.ndimage import gaussian_filter1d

from models_bench.summarize.clips import LEAST_WORDS, Clip, seconds_of
from models_bench.summarize.ranker.wording import BUCKETS, Wording

Floats = NDArray[np.floating[Any]]

REACHES = (2, 6, 18)
"""Stretches before and after an utterance, in utterances."""
TIMING = 11
"""The table's last columns, which are NaN where times were estimated."""


class Signals(Struct):
    """Each table has a row for each of a clip's candidates."""

    table: Floats
    """The first column is the log of the word count."""
    phrasing: sparse.csr_array
    meanings: Floats
    turns: NDArray[np.int64]
    """Candidates with one number were said by one speaker, with only short remarks between them."""


def learn_rarity(wordings: Sequence[Wording]) -> Floats:
    """Each stem's inverse frequency among clips, from 0 to 1."""
    holding = np.bincount(
        np.concatenate([np.unique(each.content.indices) for each in wordings]), None, BUCKETS
    )
    return np.asarray(np.log((len(wordings) + 2) / (holding + 1)) / np.log(len(wordings) + 2), np.float32)


def measure(clip: Clip, said: Wording, meanings: Floats, rarity: Floats) -> Signals:
    """For a clip that has a candidate. `meanings` has a unit vector for each of those."""
    sizes = np.array([utterance.word_count for utterance in clip.utterances])
    chosen = np.flatnonzero(sizes >= LEAST_WORDS)
    speakers = np.unique([utterance.speaker for utterance in clip.utterances], return_inverse=True)[1]
    turns = np.cumsum(np.append(0, np.diff(speakers[chosen]) != 0))
    of_all = [*_form(clip, said, sizes), *_content(said.content, rarity, sizes)]
    columns = [
        *(column[chosen] for column in of_all),
        *_turn_taking(sizes, speakers, chosen, turns),
        *_meaning(meanings, sizes[chosen]),
        *(column[chosen] for column in _timing(clip, sizes, speakers)),
    ]
    phrasing = said.phrasing[chosen]
    weights = np.maximum(phrasing.sum(axis=1), 1) ** -0.25
    return Signals(
        np.array(columns, np.float32).T, sparse.csr_array(phrasing * weights[:, None]), meanings, turns
    )


def beside(values: NDArray[Any], by: int) -> Floats:
    """Each gets the value of the one `by` after it, or the mean where there is none."""
    padding = np.full(abs(by), values.mean())
    return np.concatenate([padding, values, padding])[abs(by) + by :][: len(values)]


def around(values: NDArray[Any], spread: float) -> Floats:
    return np.asarray(gaussian_filter1d(values.astype(float), spread))


def turn_means(values: NDArray[Any], turns: NDArray[np.int64]) -> Floats:
    return np.asarray((np.bincount(turns, values) / np.bincount(turns))[turns])


def _form(clip: Clip, said: Wording, sizes: NDArray[Any]) -> Iterator[Floats]:
    logs = np.log(np.maximum(sizes, 1))
    yield from (logs, logs - logs.max(), logs - around(logs, 8), around(logs, 3))
    yield from (beside(logs, by) for by in (-2, -1, 1, 2))
    rows = []
    for utterance, words in zip(clip.utterances, said.words, strict=True):
        text, count = utterance.text.strip(), max(1, len(words))
        rows.append(
            (
                np.log1p(len(set(words))),
                len(set(words)) / count,
                sum(map(len, words)) / count,
                np.log1p(sum(len(word) > 6 for word in words)),
                sum(after.startswith(word) for word, after in pairwise(words)) / count,
                np.log1p(sum(map(text.count, ",、，"))),
                np.log1p(sum(map(str.isupper, text[1:]))),
                text[:1].isupper(),
                text.endswith((".", "!", "。", "！")),
                text.endswith(("?", "？")),
                text[-1:].isalnum(),
            )
        )
    columns = np.array(rows, float).T
    yield from columns
    yield from (beside(columns[-3], -1), beside(columns[-2], -1))
    yield np.linspace(0, 1, len(sizes))
    yield np.log1p([seconds_of(utterance)[0] / 60 for utterance in clip.utterances])
    yield np.log1p([utterance.index for utterance in clip.utterances])


def _content(content: sparse.csr_array, rarity: Floats, sizes: NDArray[Any]) -> Iterator[Floats]:
    stems = np.unique(content.indices)
    holds = (content[:, stems] > 0).toarray().astype(np.float32)  # utterances × stems
    rare, times = rarity[stems], holds.sum(axis=0)
    earlier = holds.cumsum(axis=0) - holds
    later = times - earlier - holds
    counts = holds.sum(axis=1)
    weighted = holds * rare
    yield from (np.log1p(counts), counts / np.maximum(sizes, 1), around(counts, 3) / around(sizes + 1, 3))
    yield weighted.max(axis=1, initial=0)
    for amount in (
        1,
        np.log(times),
        earlier == 0,
        (earlier == 0) * np.log1p(later),
        np.log1p(later),
        np.log1p(earlier),
    ):
        total = (weighted * amount).sum(axis=1)
        yield from (np.log1p(total), total / (counts + 1))
    yield from _echoes(weighted)


def _echoes(vectors: Floats) -> Iterator[Floats]:
    """How like each row is to all the others, and to those just before it and just after it."""
    running = np.concatenate([np.zeros_like(vectors[:1]), vectors.cumsum(axis=0)])
    here, lengths = np.arange(len(vectors)), np.linalg.norm(vectors, axis=1)

    def likeness(others: Floats) -> Floats:
        return np.asarray(np.vecdot(vectors, others) / (lengths * np.linalg.norm(others, axis=1) + 1e-2))

    yield likeness(running[-1] - vectors)
    for reach in REACHES:
        before = likeness(running[here] - running[np.maximum(here - reach, 0)])
        after = likeness(running[np.minimum(here + 1 + reach, len(here))] - running[here + 1])
        yield from (before, after, after - before)


def _turn_taking(
    sizes: NDArray[Any], speakers: NDArray[Any], chosen: NDArray[Any], turns: NDArray[np.int64]
) -> Iterator[Floats]:
    own, logs = sizes[chosen], np.log(sizes[chosen])
    here, first = np.arange(len(chosen)), np.searchsorted(turns, turns)
    members, words = np.bincount(turns), np.bincount(turns, own)
    yield from (np.log1p(here - first), np.log(first + members[turns] - here), np.log(words[turns]))
    yield from (np.log(beside(words, by))[turns] for by in (-1, 1))
    yield from (logs - turn_means(logs, turns), beside(logs, -1), beside(logs, 1), logs - logs.mean())
    yield from (np.full(len(chosen), np.log(len(chosen))), np.full(len(chosen), logs.mean()))
    yield (np.bincount(speakers, sizes) / sizes.sum())[speakers[chosen]]
    # Short remarks between two candidates are mostly listeners' "yeah" and "okay".
    yield np.log(np.diff(chosen, prepend=-1))
    yield np.log(np.diff(chosen, append=len(sizes)))
    changes = np.append(False, np.diff(speakers) != 0)
    yield from (column[chosen] for column in (changes, beside(changes, 1), around(changes, 4)))


def _meaning(meanings: Floats, sizes: NDArray[Any]) -> Iterator[Floats]:
    central, *nearby = _echoes(meanings * np.sqrt(sizes, dtype=np.float32)[:, None])
    yield from (central, central - central.mean(), *nearby)


def _timing(clip: Clip, sizes: NDArray[Any], speakers: NDArray[Any]) -> Iterator[Floats]:
    starts, ends = np.array(list(map(seconds_of, clip.utterances))).T
    lasting, short = np.maximum(ends - starts, 0.1), np.sort(starts[sizes < LEAST_WORDS])
    silences = np.append(0, starts[1:] - np.maximum.accumulate(ends)[:-1]).clip(-5, 5)
    # The wait since this speaker's last utterance, and until their next.
    order = np.argsort(speakers, kind="stable")
    gaps = np.where(np.diff(speakers[order]) == 0, starts[order][1:] - ends[order][:-1], 60).clip(0, 60)
    since, until = np.full((2, len(sizes)), 60.0)
    since[order[1:]] = until[order[:-1]] = gaps
    begun = np.sort(starts)
    columns = (
        np.log(lasting),
        np.log(lasting / np.maximum(sizes, 1)),
        silences,
        beside(silences, 1),
        around(silences, 4),
        np.log(since + 0.1),
        np.log(until + 0.1),
        np.log1p(np.searchsorted(begun, starts + lasting) - np.searchsorted(begun, starts, "right")),
        np.log1p(np.searchsorted(short, ends + 3) - np.searchsorted(short, ends - 1)),
        np.log1p(np.searchsorted(short, starts) - np.searchsorted(short, starts - 3)),
        np.log(lasting) - np.log(lasting).mean(),
    )
    estimated = np.array([utterance.estimated for utterance in clip.utterances])
    return (np.where(estimated, np.nan, column) for column in columns)
