"""Sound files for tests: the demo's speech, noise, and recognisers that need no download."""

import io
import json
import wave
from pathlib import Path

import av
import numpy as np

from corpus.transcript import Word
from models_bench.speech.recogniser import Heard
from models_bench.speech.sound import PER_MS, RATE, decoded

FIXTURES = Path(__file__).parents[3] / "fixtures"
PAINTING = next(
    talk
    for talk in map(json.loads, (FIXTURES / "recordings.jsonl").read_bytes().splitlines())
    if talk["id"] == "lighthouse-painting"
)


def video(seconds, tracks=("audio", "video")):
    """The bytes of the painting's opening, as WebM."""
    written = io.BytesIO()
    with av.open(FIXTURES / "media" / PAINTING["media"]) as source, av.open(written, "w", "webm") as copy:
        streams = {
            each.index: copy.add_stream_from_template(each) for each in source.streams if each.type in tracks
        }
        for packet in source.demux():
            if packet.pts * packet.time_base > seconds:
                break
            if packet.stream.index in streams:
                packet.stream = streams[packet.stream.index]
                copy.mux(packet)
    return written.getvalue()


def speech(first, count=1):
    """The samples of some of the painting's utterances, and those utterances timed from their start."""
    utterances = PAINTING["utterances"][first : first + count]
    start, end = utterances[0]["start"] - 0.1, utterances[-1]["end"] + 0.1
    with decoded(io.BytesIO(video(end + 1, ["audio"]))) as sound:
        samples = sound.between(round(start * 1000), round(end * 1000))
    return samples, [
        {"start": u["start"] - start, "end": u["end"] - start, "text": u["text"]} for u in utterances
    ]


def quiet(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def wav(*channels, rate=RATE):
    written = io.BytesIO()
    with wave.open(written, "wb") as file:
        file.setparams((len(channels), 2, rate, 0, "NONE", ""))
        file.writeframes((np.stack(channels, axis=1).clip(-1, 1) * 32767).astype("<i2").tobytes())
    return written.getvalue()


class Counter:
    """Hears one word in each clip, which is as long as the clip and says how long that is."""

    name, detects_language, fixed_window = "counter", True, False

    def __init__(self, fails_after=None):
        self.calls, self._fails_after = 0, fails_after

    def hear(self, clips, language):
        if self.calls == self._fails_after:
            raise KeyboardInterrupt
        self.calls += 1
        lengths = [len(clip) // PER_MS for clip in clips]
        return Heard(language or "en", [[Word(0, ms, f" Heard{ms}.")] for ms in lengths])


def build_tiny_wav2vec(folder):
    import torch
    import transformers

    folder.mkdir(parents=True, exist_ok=True)
    letters = ["<pad>", "<s>", "</s>", "<unk>", *"|'ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    (folder / "vocab.json").write_text(json.dumps({letter: at for at, letter in enumerate(letters)}))
    tokenizer = transformers.Wav2Vec2CTCTokenizer(folder / "vocab.json")
    transformers.Wav2Vec2Processor(transformers.Wav2Vec2FeatureExtractor(), tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.Wav2Vec2Config(
        vocab_size=len(letters),
        hidden_size=48,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=96,
        conv_dim=[48],
        conv_kernel=[400],
        conv_stride=[320],
        num_conv_pos_embeddings=8,
        num_conv_pos_embedding_groups=2,
        layerdrop=0,
        **{f"{part}_dropout": 0 for part in ("hidden", "activation", "attention", "final")},
    )
    transformers.Wav2Vec2ForCTC(config).save_pretrained(folder)
    return str(folder)
