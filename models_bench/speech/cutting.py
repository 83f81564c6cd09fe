"""Cuts sound into the fragments that a recogniser hears: by silence, or by a transcript's times."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from corpus.recognition import Silence
from corpus.transcript import Utterance
from models_bench.speech.sound import FRAME_MS, PER_MS, Samples, Sound, frame_power, levelled
from workspace.progress import QUIET, Progress

Flags = NDArray[np.bool_]

LONGEST_MS = 30_000
"""All that Whisper hears at once. wav2vec 2.0's memory grows with the square of this."""
EDGE_MS = 100
VOICE_EDGE_MS = 300
"""The detector is late for soft first and last sounds."""
VOICE_STEP_MS = 32
VOICE_BLOCK_MS = 16_000
LEAST_VOICE = 0.35
SURE_VOICE = 0.6
"""A fragment that never reaches this is noise."""
BREATH_MS = 200
PAPER = Silence()


class Fragment(NamedTuple):
    start_ms: int
    end_ms: int

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms


class Levels(NamedTuple):
    """For each frame of a sound, its mean square and how likely it is to hold a voice."""

    power: Samples
    voice: Samples
    duration_ms: int

    def has_voice(self, fragment: Fragment) -> bool:
        inside = self.voice[fragment.start_ms // FRAME_MS : -(-fragment.end_ms // FRAME_MS)]
        return bool(inside.max(initial=0) >= SURE_VOICE)


def measure(sound: Sound, progress: Progress = QUIET) -> Levels:
    """Silero's detector hears each block at one level, so that a quiet voice counts as a loud one does."""
    power, voice = [np.zeros(0, np.float32)], [np.zeros(0, np.float32)]
    for start in range(0, sound.duration_ms, VOICE_BLOCK_MS):
        progress.advance("Finding speech", start, sound.duration_ms)
        block = sound.between(start, min(start + VOICE_BLOCK_MS, sound.duration_ms))
        power.append(frame_power(block))
        padded = np.pad(levelled(block), (0, -len(block) % (VOICE_STEP_MS * PER_MS)))
        steps = np.arange(len(power[-1])) * FRAME_MS // VOICE_STEP_MS
        voice.append(get_vad_model()(padded).ravel()[steps])
    return Levels(np.concatenate(power), np.concatenate(voice), sound.duration_ms)


def by_silence(levels: Levels, silence: Silence = PAPER) -> list[Fragment]:
    """The paper's rule alone would drop all of a quiet recording, so a voice is never silence."""
    span = round(silence.seconds * 1000 / FRAME_MS)
    quiet_from = _moving_mean(levels.power, span) <= 10 ** (silence.dbfs / 10)
    silent = np.zeros(len(levels.power), bool)
    for first, after in _runs(quiet_from):
        silent[first : after - 1 + span] = True
    voiced = levels.voice >= LEAST_VOICE
    silent &= ~voiced
    kept = np.ones(len(silent), bool)
    for first, after in _runs(silent):
        if after - first >= span:
            kept[first:after] = False
    kept = _widened(kept, EDGE_MS) | _widened(voiced, min(VOICE_EDGE_MS, span * FRAME_MS // 3))
    stretches = (Fragment(a * FRAME_MS, min(b * FRAME_MS, levels.duration_ms)) for a, b in _runs(kept))
    return [piece for each in stretches for piece in split(each, levels) if levels.has_voice(piece)]


def by_reference(levels: Levels, utterances: Iterable[Utterance]) -> list[list[Fragment]]:
    """For each utterance: one fragment, several if it is long, and none if it has no voice."""
    spans = (Fragment(each.start_ms, min(each.end_ms, levels.duration_ms)) for each in utterances)
    return [[piece for piece in split(span, levels) if levels.has_voice(piece)] for span in spans]


def split(fragment: Fragment, levels: Levels) -> Iterator[Fragment]:
    """Pieces of at most `LONGEST_MS` that cover it, cut where it is quietest."""
    start, end = fragment
    while end - start > LONGEST_MS:
        # No piece is left so short that it would have no context.
        latest = min(start + LONGEST_MS, end - LONGEST_MS // 6)
        first = (start + LONGEST_MS * 2 // 3) // FRAME_MS
        cut = (first + quietest(levels.power[first : latest // FRAME_MS])) * FRAME_MS
        yield Fragment(start, cut)
        start = cut
    if end > start:
        yield Fragment(start, end)


def quietest(power: Samples) -> int:
    """The frame in the middle of the quietest breath."""
    span = BREATH_MS // FRAME_MS
    return int(_moving_mean(power, span).argmin()) + span // 2


def _moving_mean(values: Samples, span: int) -> NDArray[np.float64]:
    sums = np.concatenate([[0], values.cumsum(dtype=np.float64)])
    return np.asarray((sums[span:] - sums[:-span]) / span)


def _runs(flags: Flags) -> list[list[int]]:
    """The first frame of each run that is set, and the one after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(edges.reshape(-1, 2).tolist())


def _widened(flags: Flags, by_ms: int) -> Flags:
    wide, frames = flags.copy(), by_ms // FRAME_MS
    for first, after in _runs(flags):
        wide[max(first - frames, 0) : after + frames] = True
    return wide
