"""The phrases that a passage might be given, present or absent, each described by a row of numbers."""

from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from models_bench.keyphrase.keyphraser.examples import Example
from models_bench.keyphrase.keyphraser.memory import Floats, Known, Memory
from models_bench.keyphrase.keyphraser.reading import LONGEST, Reading, rarity
from models_bench.keyphrase.word_table import JOINT, SENTENCE, SPACE, Keys, places

# Beside every phrase in the excerpt, the best from all of the text in two ways, and the best from memory.
BY_TF_IDF, BY_RATE, FROM_MEMORY = 40, 20, 50

Features = dict[str, NDArray[Any]]


class Candidates(Struct):
    example: Example
    keys: Keys
    """Sorted."""
    words: Keys
    """(candidates, LONGEST): their stems, then zeros."""
    features: NDArray[np.float32]
    known: list[Known | None]
    mentions: NDArray[np.intp]
    """(3, mentions in the excerpt): the candidate, and its first and last word there."""
    word_features: NDArray[np.float32]
    """A row for each word of the excerpt."""

    @property
    def chosen(self) -> NDArray[np.bool_]:
        return np.isin(self.keys, self.example.reading.labelled_keys)


def find_candidates(example: Example, memory: Memory) -> Candidates:
    reading, recalled = example.reading, memory.recall(example)
    in_excerpt = np.full(len(reading.words), -LONGEST - 1)
    in_excerpt[example.excerpt] = np.arange(len(example.excerpt))
    firsts, lasts = in_excerpt[reading.firsts], in_excerpt[reading.firsts + reading.lengths - 1]
    mentioned = (firsts >= 0) & (lasts - firsts == reading.lengths - 1)

    held, known_keys = reading.phrases, memory.tallies["chosen"].keys
    # A phrase said once is nearly always rare, so its one mention counts for little.
    weight = (held.counts - 0.8) * rarity(memory.tallies["phrase"][held.keys], memory.passages)
    rate = _rate(memory, "chosen and present", "phrase", held.keys)
    keys = np.unique(
        np.concatenate(
            [
                reading.keys[mentioned],
                held.keys[_best(weight, BY_TF_IDF)],
                held.keys[_best(rate * held.counts, BY_RATE)],
                known_keys[_best(recalled["ridge"], FROM_MEMORY)],
            ]
        )
    )
    at = places(keys, known_keys)
    known = [memory.known[place] if place >= 0 else None for place in at.tolist()]
    spans = _Spans(reading, keys)
    words = spans.stems()
    for row in np.flatnonzero(spans.counts == 0):
        stems = memory.known[at[row]].words[:LONGEST]
        words[row, : len(stems)] = stems

    features = (
        _in_passage(reading, spans) | _in_recording(example, keys) | _in_training(example, memory, keys)
    )
    features |= _of_words(example, memory, words) | _of_edges(reading, memory, spans)
    features |= _recalled(example, memory, recalled, at)
    features["tf-idf"] = features["count"] * features["rarity"] * features["words"] ** 0.5
    for name in ("tf-idf", "count", "ridge"):
        features[f"rank by {name}"] = np.log1p(np.searchsorted(np.sort(-features[name]), -features[name]))
    mentions = np.array([places(reading.keys[mentioned], keys), firsts[mentioned], lasts[mentioned]])
    return Candidates(
        example, keys, words, _table(features, len(keys)), known, mentions, _word_features(example, memory)
    )


class _Spans:
    """Every place where the passage says one of the candidates."""

    def __init__(self, reading: Reading, keys: Keys) -> None:
        self._words, self.keys = reading.words, keys
        owners = places(reading.keys, keys)
        self.owners, self.firsts = owners[owners >= 0], reading.firsts[owners >= 0]
        self.lengths = reading.lengths[owners >= 0]
        self.lasts = self.firsts + self.lengths - 1
        self.counts = np.bincount(self.owners, minlength=len(keys))

    def total(self, values: NDArray[Any]) -> Floats:
        return np.bincount(self.owners, values, len(self.keys)).astype(float)

    def mean(self, values: NDArray[Any]) -> Floats:
        return self.total(values) / np.maximum(self.counts, 1)

    def most(self, values: NDArray[Any]) -> Floats:
        most = np.zeros(len(self.keys))
        np.maximum.at(most, self.owners, values.astype(float))
        return most

    def share(self, flags: NDArray[Any]) -> Floats:
        """Of a candidate's words, over all of its spans."""
        running = np.cumsum(np.append(0, flags))
        return self.mean((running[self.lasts + 1] - running[self.firsts]) / self.lengths)

    def stems(self) -> Keys:
        stems = np.zeros((len(self.keys), LONGEST), np.uint64)
        owners, earliest = np.unique(self.owners, return_index=True)
        steps = np.arange(LONGEST)
        said = self._words["key"].take(self.firsts[earliest, None] + steps, mode="clip")
        stems[owners] = np.where(steps < self.lengths[earliest, None], said, 0)
        return stems


def _in_passage(reading: Reading, spans: _Spans) -> Features:
    words, size = reading.words, max(1, len(reading.words))
    first, last = words[spans.firsts], words[spans.lasts]
    opens = (first["before"] > SPACE) | words["stop"][spans.firsts - 1]
    closes = (last["after"] > SPACE) | words["stop"].take(spans.lasts + 1, mode="clip")
    # How often the passage says the span that starts at each word and has each length.
    said = np.zeros((size, LONGEST + 2))
    said[reading.firsts, reading.lengths] = reading.phrases[reading.keys]
    earliest = size - spans.most(size - spans.firsts)
    times = np.maximum(spans.counts, 1)
    return {
        "passage length": np.log(np.array(size)),
        "present": spans.counts > 0,
        "count": np.log1p(spans.counts),
        "density": np.log((spans.counts + 0.5) / size),
        "first place": earliest / size,
        "first word": np.log1p(earliest),
        "last place": spans.most(spans.lasts) / size,
        "spread": np.maximum(spans.most(spans.firsts) - earliest, 0) / size,
        "in first utterance": spans.most(first["utterance"] == 0),
        "in title": reading.title_phrases[spans.keys] > 0,
        "letters": np.log1p(spans.mean(last["end"] - first["start"])),
        "opens a run": spans.mean(opens),
        "closes a run": spans.mean(closes),
        "stands alone": spans.mean(opens & closes),
        "times alone": np.log1p(spans.total(opens & closes)),
        "splits a compound": spans.mean((first["before"] == JOINT) | (last["after"] == JOINT)),
        "after punctuation": spans.mean(first["before"] > SPACE),
        "before punctuation": spans.mean(last["after"] > SPACE),
        "extends left": spans.most(said[spans.firsts - 1, spans.lengths + 1]) / times,
        "extends right": spans.most(said[spans.firsts, spans.lengths + 1]) / times,
        "capitals": spans.share(words["capital"] & (words["before"] != SENTENCE)),
        "joints": spans.share(words["after"] == JOINT),
        "ends inflected": spans.mean(last["inflected"]),
    } | {flag: spans.share(words[flag]) for flag in ("acronym", "digit", "stop")}


def _in_recording(example: Example, keys: Keys) -> Features:
    around, here = example.surroundings, example.reading.phrases[keys]
    overall = around.phrases[keys]
    return {
        "passages": np.log(np.array(around.passages)),
        "place in recording": np.array((example.place + 0.5) / around.passages),
        "opens recording": np.array(example.place == 0),
        "closes recording": np.array(example.place == around.passages - 1),
        "count in recording": np.log1p(overall),
        "count elsewhere": np.log1p(overall - here),
        "share said here": here / np.maximum(overall, 1),
        "passages holding": around.holders[keys] / around.passages,
        "count next door": np.log1p(sum((near.phrases[keys] for near in example.neighbours), 0 * here)),
    }


def _in_training(example: Example, memory: Memory, keys: Keys) -> Features:
    tallies, chosen = memory.tallies, memory.tallies["chosen"][keys]
    rare = rarity(tallies["phrase"][keys], memory.passages)
    return {
        "rarity": rare,
        "recordings holding": np.log1p(tallies["phrase by recording"][keys]),
        "tf-idf in recording": np.log1p(example.surroundings.phrases[keys]) * rare,
        "times chosen": np.log1p(chosen),
        "recordings choosing": np.log1p(tallies["chosen by recording"][keys]),
        "rate when present": _rate(memory, "chosen and present", "phrase", keys) ** 0.5,
        "rate by recording": np.minimum(_rate(memory, "chosen by recording", "phrase by recording", keys), 2),
        "chosen when absent": (chosen - tallies["chosen and present"][keys]) / (chosen + 1),
    }


def _of_words(example: Example, memory: Memory, words: Keys) -> Features:
    real = words > 0
    lengths = real.sum(axis=1)
    last = words[np.arange(len(words)), lengths - 1]
    features: Features = {
        "words": lengths,
        "one word": lengths == 1,
        "first word opens": _rate(memory, "opens", "word", words[:, 0]) ** 0.5,
        "last word closes": _rate(memory, "closes", "word", last) ** 0.5,
        "first word precedes": _rate(memory, "precedes", "word", words[:, 0]) ** 0.5,
        "last word follows": _rate(memory, "follows", "word", last) ** 0.5,
        "words in title": np.isin(words, example.reading.title_words).sum(axis=1) / lengths,
    }
    for name, values in _by_stem(example, memory, words).items():
        features[f"mean {name}"] = values.sum(axis=1, where=real) / lengths
        features[f"least {name}"] = values.min(axis=1, where=real, initial=np.inf)
        features[f"most {name}"] = values.max(axis=1, where=real, initial=0)
    return features


def _by_stem(example: Example, memory: Memory, stems: Keys) -> Features:
    return {
        "word count": np.log1p(example.reading.stems[stems]),
        "word count in recording": np.log1p(example.surroundings.stems[stems]),
        "word rarity": rarity(memory.tallies["word"][stems], memory.passages),
        "word rate": _rate(memory, "inside", "word", stems) ** 0.5,
    }


def _of_edges(reading: Reading, memory: Memory, spans: _Spans) -> Features:
    """Whether the words just outside a candidate tend to lie outside keyphrases, or inside."""
    words, features = reading.words, {}
    sides = (("precedes", spans.firsts, -1, "before"), ("follows", spans.lasts, 1, "after"))
    for side, edge, step, gap in sides:
        outer, touching = words["key"].take(edge + step, mode="clip"), words[gap][edge] <= SPACE
        for role in (side, "inside"):
            features[f"word that {side}: {role}"] = spans.mean(touching * _rate(memory, role, "word", outer))
    return features


def _recalled(
    example: Example, memory: Memory, recalled: dict[str, Floats], at: NDArray[np.intp]
) -> Features:
    known = at >= 0
    meanings = memory.known_meanings[at[known]].astype(np.float32)
    scores = {name: score[at[known]] for name, score in recalled.items()}
    scores |= {"like excerpt": meanings @ example.meaning, "like title": meanings @ example.title_meaning}
    usual = memory.tallies["chosen"].counts[at[known]] / max(1, memory.passages)
    scores["ridge above usual"] = (scores["ridge"] - usual) / np.sqrt(usual + 0.01)
    features: Features = {name: np.zeros(len(at)) for name in scores}
    for name, score in scores.items():
        features[name][known] = score
    return features


def _word_features(example: Example, memory: Memory) -> NDArray[np.float32]:
    words = example.reading.words[example.excerpt]
    features = _by_stem(example, memory, words["key"])
    features |= {flag: words[flag] for flag in ("stop", "capital", "acronym", "digit", "inflected")}
    for side in ("before", "after"):
        features |= {f"{side} {gap}": words[side] == gap for gap in range(SENTENCE + 1)}
    features["in title"] = np.isin(words["key"], example.reading.title_words)
    features["in first utterance"] = words["utterance"] == 0
    return _table(features, len(words))


def _rate(memory: Memory, part: str, whole: str, keys: Keys) -> Floats:
    return memory.tallies[part][keys] / (memory.tallies[whole][keys] + 2)


def _best(scores: NDArray[Any], most: int) -> NDArray[np.intp]:
    return np.argsort(-scores, kind="stable")[:most]


def _table(features: Features, rows: int) -> NDArray[np.float32]:
    table = np.empty((rows, len(features)), np.float32)
    for column, values in enumerate(features.values()):
        table[:, column] = values
    return table
