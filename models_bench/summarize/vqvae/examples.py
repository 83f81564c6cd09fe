"""What the VQ-VAE trains and tunes on."""

from collections.abc import Callable, Iterable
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
