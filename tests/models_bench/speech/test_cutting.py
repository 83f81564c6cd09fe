from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corpus.recognition import Silence
from models_bench.speech.cutting import LONGEST_MS, Levels, by_silence
from models_bench.speech.sound import FRAME_MS

# Each kind's level in dBFS, and how like a voice it is.
KINDS = {"speech": (-15, 1), "whisper": (-50, 1), "pause": (-40, 0), "noise": (-10, 0)}


def levels(*stretches):
    frames = np.array([KINDS[kind] for kind, ms in stretches for _ in range(ms // FRAME_MS)], np.float32)
    return Levels(10 ** (frames[:, 0] / 10), frames[:, 1], len(frames) * FRAME_MS)


@given(st.lists(st.tuples(st.sampled_from(list(KINDS)), st.integers(10, 70_000)), min_size=1, max_size=6))
def test_no_speech_is_lost_or_heard_twice_and_no_fragment_is_too_long(stretches):
    sound = levels(*stretches)
    fragments, kept = by_silence(sound), np.zeros(len(sound.voice), bool)
    for start, end in fragments:
        assert 0 < end - start <= LONGEST_MS
        kept[start // FRAME_MS : end // FRAME_MS] = True
    assert kept[sound.voice == 1].all()
    assert all(one.end_ms <= other.start_ms for one, other in pairwise(fragments))


def test_the_level_and_length_of_a_silence_can_be_changed():
    sound = levels(("speech", 2000), ("pause", 1500), ("speech", 2000), ("pause", 700), ("speech", 2000))
    counts = [len(by_silence(sound, each)) for each in (Silence(), Silence(seconds=0.5), Silence(dbfs=-45))]
    assert counts == [2, 3, 1]


def test_a_long_stretch_is_split_at_a_breath():
    (_, cut), _ = by_silence(levels(("speech", 24_000), ("pause", 400), ("speech", 20_000)))
    assert 24_000 < cut < 24_400
