"""Runs a baseline or a finished run on a transcript file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus.readers import read_file
from corpus.transcript import DEFAULT_CLIP_SECONDS, Transcript, cut_into_clips
from models_bench.keyphrase.prediction import predict_boundaries, predict_keyphrases
from models_bench.predictions import ClipPrediction, SegmentPrediction
from models_bench.run_folder import Level
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip
from models_bench.summarize.systems import load_summarizer
from models_bench.systems import Board, board_of, find_run
from workspace.errors import Refused
from workspace.progress import QUIET, Progress


def predict(
    system: str,
    file: Path,
    *,
    language: str = "en",
    level: Level | None = None,
    segmenter: str | None = None,
    utterances: int = EXTRACT_LENGTH,
    clip_seconds: int | None = None,
    progress: Progress = QUIET,
) -> Iterator[ClipPrediction | SegmentPrediction]:
    """`system` is a baseline's name or a run's folder. A run keeps its level or its clip length."""
    if system == "oracle":
        raise Refused("oracle copies a release's labels, so it can be scored but cannot predict.")
    run = find_run(system)
    if segmenter and not run and (cutter := find_run(segmenter)):
        level = level or cutter.level
    board = board_of(system, level)
    if segmenter:
        _check_segmenter(segmenter, system, board)
    transcripts = list(read_file(file, language=language))
    if board.level is None:
        if clip_seconds is None:
            clip_seconds = run.clip_seconds if run else DEFAULT_CLIP_SECONDS
        return _extracts(system, transcripts, utterances, clip_seconds, progress)
    if board.task == "boundaries":
        return predict_boundaries(system, transcripts, board.level, progress)
    return predict_keyphrases(system, transcripts, board.level, segmenter, progress)


def _check_segmenter(segmenter: str, system: str, board: Board) -> None:
    if board.task != "keyphrases":
        raise Refused(f"{system} gives {board}, and only keyphrases need a segmenter.", field="segmenter")
    if (gives := board_of(segmenter, board.level)).task != "boundaries":
        raise Refused(f"{segmenter} gives {gives}; name a segmenter's run.", field="segmenter")


def _extracts(
    system: str, transcripts: Sequence[Transcript], utterances: int, clip_seconds: int, progress: Progress
) -> Iterator[ClipPrediction]:
    if utterances < 1:
        raise Refused("An extract must have at least one utterance.", field="utterances")
    if clip_seconds < 1:
        raise Refused("A clip must be at least one second long.", field="clip_seconds")
    clips = [
        Clip(recording=transcript.id, number=number, language=transcript.language, utterances=list(spoken))
        for transcript in transcripts
        for number, spoken in cut_into_clips(transcript.utterances, clip_seconds).items()
    ]
    summarize = load_summarizer(system, {clip.language for clip in clips}, progress)
    for done, clip in enumerate(clips, start=1):
        ranking = summarize(clip)[:utterances]
        progress.advance("Summarizing", done, len(clips))
        yield ClipPrediction(clip.recording, clip.number, sorted(ranking), ranking)
