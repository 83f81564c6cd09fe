"""Whisper (Radford et al., 2022) in CTranslate2. One pass of the encoder serves language, text and times."""

import ctypes
import os
import re
import shutil
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from filelock import FileLock
from huggingface_hub import cached_assets_path

from corpus.readers.names import known_code
from corpus.transcript import Word
from models_bench.speech.cutting import LONGEST_MS, quietest
from models_bench.speech.recogniser import Heard, ModelFiles
from models_bench.speech.sound import FRAME_MS, PER_MS, Samples, frame_power
from workspace.errors import Refused

TOKEN_MS = 20
BEAMS = 3
"""The encoder takes most of the time, so these cost a fifth more than greedy decoding."""
MOST_TOKENS = 224
MOST_COMPRESSION = 2.4
"""Text that compresses more is a loop. This and the next two are OpenAI's limits."""
NO_SPEECH, LEAST_LOG_PROBABILITY = 0.6, -1.0
SHORTEST_HALVED_MS = 6_000
UNDER_SPEECH = 10 ** (-28 / 10)
"""The power of a pause, as a share of the word's loudest frame."""
CUBLAS = "libcublas.so.12"
OTHER_CODES = {"nb": "no", "fil": "tl"}
# The tokens of spaces and punctuation, which take no time to say.
UNSPOKEN = re.compile(r"[^\w\ufffd%$€£&+]*")


class Whisper:
    detects_language = fixed_window = True

    def __init__(self, files: ModelFiles) -> None:
        folder, self.name = _converted(files), files.full_name
        on_gpu = has_usable_gpu()
        self._model = ctranslate2.models.Whisper(
            str(folder),
            device="cuda" if on_gpu else "cpu",
            compute_type="auto" if on_gpu else "int8",
            intra_threads=int(os.environ.get("OMP_NUM_THREADS") or 0),
        )
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        tags = (re.fullmatch(r"<\|([a-z]{2,3})\|>", each) for each in self._vocabulary.get_vocab())
        own = [tag[1] for tag in tags if tag] if self._model.is_multilingual else ["en"]
        self._codes = {known: code for code in own if (known := known_code(code))}
        """Whisper's code for each of Earmark's."""

    def hear(self, clips: Sequence[Samples], language: str | None) -> Heard:
        padded = (np.pad(clip, (0, LONGEST_MS * PER_MS - len(clip))) for clip in clips)
        features = np.stack([self._features(clip, padding=0) for clip in padded]).astype(np.float32)
        encoded = self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(features)))
        language = language or self._detect(encoded, clips)
        tokenizer = self._tokenizer(language)
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        results = self._model.generate(
            encoded, [prompt] * len(clips), beam_size=BEAMS, return_scores=True, return_no_speech_prob=True
        )
        texts = [[token for token in each.sequences_ids[0] if token < tokenizer.eot] for each in results]
        frames = [max(len(clip) // (FRAME_MS * PER_MS), 20) for clip in clips]
        paths = self._model.align(encoded, tokenizer.sot_sequence, [text or [220] for text in texts], frames)
        words: list[list[Word]] = []
        for clip, result, text, path in zip(clips, results, texts, paths, strict=True):
            unsure = result.no_speech_prob > NO_SPEECH and result.scores[0] < LEAST_LOG_PROBABILITY
            if unsure or not text:
                words.append([])
            elif not _ran_on(text, tokenizer):
                words.append(list(_timed(text, path.alignments, tokenizer, clip)))
            elif len(clip) >= SHORTEST_HALVED_MS * PER_MS:
                words.append(self._hear_halves(clip, language))
            else:
                words.append(_before_the_loop(list(_timed(text, path.alignments, tokenizer, clip))))
        return Heard(language, words)

    def _tokenizer(self, language: str) -> Tokenizer:
        code = self._codes.get(language) or self._codes.get(OTHER_CODES.get(language, ""))
        if code is None:
            raise Refused(f"{self.name} does not know the language {language}.", field="language")
        return Tokenizer(self._vocabulary, self._model.is_multilingual, "transcribe", code)

    def _detect(self, encoded: Any, clips: Sequence[Samples]) -> str:
        if not self._model.is_multilingual:
            return "en"
        odds = [dict(each) for each in self._model.detect_language(encoded)]

        def weight(language: str) -> float:
            tag = f"<|{self._codes[language]}|>"
            return float(sum(len(clip) * its.get(tag, 0) for clip, its in zip(clips, odds, strict=True)))

        return max(self._codes, key=weight)

    def _hear_halves(self, clip: Samples, language: str) -> list[Word]:
        """Less context breaks a loop, and leaves room for a language that takes many tokens."""
        power = frame_power(clip)
        third = len(power) // 3
        cut_ms = (third + quietest(power[third:-third])) * FRAME_MS
        first, second = self.hear([clip[: cut_ms * PER_MS], clip[cut_ms * PER_MS :]], language).words
        return first + [Word(word.start_ms + cut_ms, word.end_ms + cut_ms, word.text) for word in second]


def has_usable_gpu() -> bool:
    """CTranslate2 looks for CUDA 12's cuBLAS only once it is at work, and PyTorch may bring another CUDA."""
    if not ctranslate2.get_cuda_device_count():
        return False
    try:
        ctypes.CDLL(CUBLAS)
    except OSError:
        return False
    return True


def _ran_on(text: list[int], tokenizer: Tokenizer) -> bool:
    written = tokenizer.decode(text).encode()
    return len(text) >= MOST_TOKENS - 4 or len(written) > MOST_COMPRESSION * len(zlib.compress(written))


def _before_the_loop(words: list[Word]) -> list[Word]:
    """Up to where three words come in a row for the second time."""
    seen = set()
    for at in range(len(words)):
        if (run := tuple(word.text for word in words[at : at + 3])) in seen:
            return words[:at]
        seen.add(run)
    return words


def _timed(
    text: list[int], path: list[tuple[int, int]], tokenizer: Tokenizer, clip: Samples
) -> Iterator[Word]:
    """`path` pairs tokens with steps of sound. It gives each pause to a token, so pauses are trimmed off."""
    tokens, steps = np.array(path).T
    edges = (steps[np.searchsorted(tokens, np.arange(len(text) + 1)).clip(max=len(steps) - 1)]) * TOKEN_MS
    power, at = frame_power(clip), 0
    for written, its_tokens in zip(*tokenizer.split_to_word_tokens(text), strict=True):
        start, end = int(edges[at]), int(edges[at + len(its_tokens)])
        at += len(its_tokens)
        if UNSPOKEN.fullmatch(written):
            end = start
        elif len(inside := power[start // FRAME_MS : end // FRAME_MS]):
            sounding = np.flatnonzero(inside >= UNDER_SPEECH * inside.max())
            start, end = start + int(sounding[0]) * FRAME_MS, start + int(sounding[-1] + 1) * FRAME_MS
        yield Word(start, end, written.replace("\ufffd", ""))


def _converted(files: ModelFiles) -> Path:
    """Made once for each version, beside the hub's cache. Only this step needs PyTorch."""
    folder = cached_assets_path("earmark", "whisper") / files.version
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            import transformers

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            converter = ctranslate2.converters.TransformersConverter(str(files.folder))
            converter.convert(str(partial), quantization="int8")
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(files.folder)
            tokenizer.backend_tokenizer.save(str(partial / "tokenizer.json"))
            partial.rename(folder)
    return folder
