"""Picks an extract for each clip of a transcript file."""

from collections.abc import Iterator
from pathlib import Path

from corpus.readers import read_file
from corpus.transcript import DEFAULT_CLIP_SECONDS, cut_into_clips
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip
from models_bench.summarize.predictions import Prediction
from models_bench.summarize.systems import find_run, load_summarizer
from workspace.errors import Refused
from workspace.progress import QUIET, Progress


def predict(
    system: str,
    file: Path,
    *,
    language: str = "en",
    utterances: int = EXTRACT_LENGTH,
    clip_seconds: int | None = None,
    progress: Progress = QUIET,
) -> Iterator[Prediction]:
    """`system` is a baseline's name or a run's folder. A run keeps its release's clip length."""
    if system == "oracle":
        raise Refused("oracle copies a release's labels, so it can be scored but cannot predict.")
    if utterances < 1:
        raise Refused("An extract must have at least one utterance.", field="utterances")
    run = find_run(system)
    if clip_seconds is None:
        clip_seconds = run.clip_seconds if run else DEFAULT_CLIP_SECONDS
    if clip_seconds < 1:
        raise Refused("A clip must be at least one second long.", field="clip_seconds")

    clips = [
        Clip(recording=transcript.id, number=number, language=transcript.language, utterances=list(spoken))
        for transcript in read_file(file, language=language)
        for number, spoken in cut_into_clips(transcript.utterances, clip_seconds).items()
    ]
    summarize = load_summarizer(system, {clip.language for clip in clips}, progress)
    for done, clip in enumerate(clips, start=1):
        ranking = summarize(clip)[:utterances]
        progress.advance("Summarizing", done, len(clips))
        yield Prediction(clip.recording, clip.number, sorted(ranking), ranking)
