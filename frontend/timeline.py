"""Lays out who picked what in a clip. Positions are percentages of the clip's length."""

from typing import NamedTuple

from annotation.agreement.bins import BIN_MS, bin_count
from annotation.models import Label
from corpus.models import Clip
from corpus.transcript import Utterance

LEAST_WIDTH = 0.3
MOST_TICKS = 6


class Bar(NamedTuple):
    left: float
    width: float
    utterance: Utterance


class Lane(NamedTuple):
    label: Label
    bars: list[Bar]


class Timeline(NamedTuple):
    lanes: list[Lane]
    bin_edges: list[float]
    ticks: list[tuple[float, int]]


def timeline(clip: Clip, utterances: list[Utterance], labels: list[Label]) -> Timeline:
    def position(ms: int) -> float:
        return round(min(100 * (ms - clip.start_ms) / max(clip.duration_ms, 1), 100), 2)

    def bar(utterance: Utterance) -> Bar:
        left = position(utterance.start_ms)
        return Bar(left, round(max(position(utterance.end_ms) - left, LEAST_WIDTH), 2), utterance)

    by_index = {utterance.index: utterance for utterance in utterances}
    edges = [clip.start_ms + n * BIN_MS for n in range(bin_count(clip.duration_ms))]
    return Timeline(
        lanes=[Lane(label, [bar(by_index[n]) for n in label.content.get("extract", [])]) for label in labels],
        bin_edges=[position(ms) for ms in edges[1:]],
        ticks=[(position(ms), ms) for ms in edges[:: max(len(edges) // MOST_TICKS, 1)]],
    )
