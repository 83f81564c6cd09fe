"""What the VQ-VAE trains and tunes on."""

from collections.abc import Container
from pathlib import Path

from msgspec import Struct

from annotation.releases.format import read_table
from corpus.transcript import SPLITS
from models_bench.run_folder import SeenRecording
from models_bench.summarize.clips import LEAST_WORDS, Clip, labelled_clips, sample_clips, selected_clips
from models_bench.summarize.vqvae.settings import Settings
from workspace.errors import Refused


class TrainingText(Struct):
    clips: list[Clip]
    """Of the release itself, in a seeded order. They have no labels."""
    added_clips: list[Clip]
    """Of the release that the setting `unlabelled` names."""
    recordings: list[SeenRecording]
    """All that were open to the sample, whether or not it drew from them."""
    added_recordings: list[SeenRecording]

    @property
    def texts(self) -> list[list[str]]:
        return [[utterance.text for utterance in clip.candidates] for clip in self.clips + self.added_clips]


def training_text(release: Path, settings: Settings, seed: int) -> TrainingText:
    """The train split's selected clips, and any from another release. No label is read."""
    clips, recordings = _training_clips(release, frozenset(), settings.training_words, seed)
    if not clips:
        raise Refused(
            f"The release's train split has no utterance of {LEAST_WORDS} words or more; "
            "add recordings and release again."
        )
    if settings.unlabelled is None:
        return TrainingText(clips, [], recordings, [])
    # The other release may hold a transcript that this one is tuned or tested on.
    held = {
        row.fingerprint for split in SPLITS for row in read_table(release, "recordings", split, SeenRecording)
    }
    added, more = _training_clips(Path(settings.unlabelled), held, settings.unlabelled_words, seed)
    if not added:
        raise Refused(
            f"The train split of {settings.unlabelled} has no text to add to this release's.",
            field="settings",
        )
    return TrainingText(clips, added, recordings, more)


def _training_clips(
    release: Path, left_out: Container[str], words: int | None, seed: int
) -> tuple[list[Clip], list[SeenRecording]]:
    everyone = read_table(release, "recordings", "train", SeenRecording)
    recordings = [recording for recording in everyone if recording.fingerprint not in left_out]
    kept = {recording.id for recording in recordings}
    clips = (clip for clip in selected_clips(release, "train") if clip.recording in kept and clip.candidates)
    return sample_clips(clips, words, seed), recordings


def tuning_clips(release: Path, settings: Settings, seed: int) -> tuple[list[Clip], list[SeenRecording]]:
    clips = sample_clips(labelled_clips(release, "validation"), settings.tuning_words, seed)
    used = {clip.recording for clip in clips}
    recordings = read_table(release, "recordings", "validation", SeenRecording)
    return clips, [recording for recording in recordings if recording.id in used]
