"""What the VQ-VAE trains and tunes on, and in what order."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import TypeVar

from msgspec import Struct

from annotation.releases.format import RecordingRow, read_manifest, read_table
from models_bench.run_folder import SeenRecording, seen
from models_bench.summarize.clips import LEAST_WORDS, Clip, labelled_clips
from models_bench.summarize.vqvae.settings import Settings
from workspace.errors import Refused

Example = TypeVar("Example")

BATCHES_IN_A_BUCKET = 16


class TrainingText(Struct):
    utterances: list[str]
    """In a seeded order, so that the first few are a fair sample."""
    recordings: list[SeenRecording]
    """All that were open to the sample, whether or not it drew from them."""
    languages: set[str]


def training_text(release: Path, settings: Settings, seed: int) -> TrainingText:
    """The utterances of the train split's selected clips. No label is read."""
    clip_seconds = read_manifest(release).clip_seconds
    utterances: list[tuple[str, int]] = []
    recordings, languages = [], set()
    for recording in read_table(release, "recordings", "train", RecordingRow):
        selected = set(recording.selected_clips)
        utterances += (
            (utterance.text, utterance.word_count)
            for utterance in recording.utterances
            if utterance.word_count >= LEAST_WORDS and utterance.start // clip_seconds in selected
        )
        recordings.append(seen(recording))
        languages.add(recording.language)
    if not utterances:
        raise Refused(
            f"The release's train split has no utterance of {LEAST_WORDS} words or more; "
            "add recordings and release again."
        )
    sample = _sample(utterances, lambda utterance: utterance[1], settings.training_words, seed)
    return TrainingText([text for text, _ in sample], recordings, languages)


def tuning_clips(release: Path, settings: Settings, seed: int) -> tuple[list[Clip], list[SeenRecording]]:
    clips = _sample(
        labelled_clips(release, "validation"),
        lambda clip: sum(utterance.word_count for utterance in clip.candidates),
        settings.tuning_words,
        seed,
    )
    used = {clip.recording for clip in clips}
    recordings = read_table(release, "recordings", "validation", RecordingRow)
    return clips, [seen(recording) for recording in recordings if recording.id in used]


def _sample(
    examples: Iterable[Example], count_words: Callable[[Example], int], words: int | None, seed: int
) -> list[Example]:
    """Shuffles, and stops at the example that brings the total to `words`."""
    shuffled = list(examples)
    Random(seed).shuffle(shuffled)
    total = 0
    for taken, example in enumerate(shuffled, start=1):
        total += count_words(example)
        if words is not None and total >= words:
            return shuffled[:taken]
    return shuffled


class Batches:
    """The examples of each step, worked out from its number alone."""

    def __init__(self, lengths: Sequence[int], settings: Settings, seed: int) -> None:
        self._lengths, self._settings, self._seed = lengths, settings, seed
        self._in_an_epoch = -(-len(lengths) // settings.batch_size)
        self._epoch = lru_cache(maxsize=1)(self._shuffle)

    @property
    def steps(self) -> int:
        if self._settings.steps is not None:
            return self._settings.steps
        return -(-self._settings.epochs * self._in_an_epoch // self._settings.accumulation)

    def of_step(self, step: int) -> list[list[int]]:
        numbers = range((step - 1) * self._settings.accumulation, step * self._settings.accumulation)
        return [self._epoch(number // self._in_an_epoch)[number % self._in_an_epoch] for number in numbers]

    def _shuffle(self, epoch: int) -> list[list[int]]:
        generator, size = Random(f"{self._seed}/epoch {epoch}"), self._settings.batch_size
        order = generator.sample(range(len(self._lengths)), len(self._lengths))
        if self._settings.length_buckets:
            buckets = _cut(order, size * BATCHES_IN_A_BUCKET)
            order = [at for bucket in buckets for at in sorted(bucket, key=self._lengths.__getitem__)]
        batches = _cut(order, size)
        generator.shuffle(batches)
        return batches


def _cut(order: list[int], size: int) -> list[list[int]]:
    return [order[start : start + size] for start in range(0, len(order), size)]
