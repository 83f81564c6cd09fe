"""Scores a baseline, a run or a file of predictions against a release's reference labels."""

from pathlib import Path

from msgspec import Struct

from annotation.agreement.estimate import Estimate, undefined
from annotation.releases.format import RecordingRow, read_table
from corpus.text.language import language
from corpus.text.rouge import rouge
from corpus.transcript import Split
from models_bench.metrics.extracts import match
from models_bench.metrics.means import column_means
from models_bench.registry import BASELINES
from models_bench.run_folder import RunRecord
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip, labelled_clips
from models_bench.summarize.predictions import read_rankings
from models_bench.summarize.systems import find_run, load_summarizer
from workspace.errors import Refused
from workspace.progress import QUIET, Progress

LENGTHS = (3, 4, EXTRACT_LENGTH)


class ExtractScores(Struct):
    precision: Estimate
    recall: Estimate
    f1: Estimate
    words: Estimate


class Scores(Struct, kw_only=True):
    system: str
    split: Split
    clips: int
    clips_without_abstract: int
    """Left out of ROUGE."""
    missing_predictions: int
    """Clips that a predictions file has no row for. They score 0."""
    at: dict[int, ExtractScores]
    """Keyed by the number of utterances picked."""
    rouge1: Estimate
    rouge2: Estimate
    rougeL: Estimate  # noqa: N815


def score(system: str, release: Path, *, split: Split = "test", progress: Progress = QUIET) -> Scores:
    clips = list(labelled_clips(release, split))
    if not clips:
        raise Refused(f"The release's {split} split has no labelled clips; label some and release again.")

    if system not in BASELINES["summaries"] and Path(system).is_file():
        found = read_rankings(Path(system), clips)
        rankings = [found.get((clip.recording, clip.number), []) for clip in clips]
        missing = len(clips) - len(found)
    else:
        if run := find_run(system):
            _refuse_seen_recordings(run, release, split, clips)
        summarize = load_summarizer(system, {clip.language for clip in clips}, progress)
        rankings, missing = [], 0
        for clip in clips:
            rankings.append(summarize(clip))
            progress.advance("Summarizing", len(rankings), len(clips))

    extracts = rankings if system == "oracle" else [ranking[:EXTRACT_LENGTH] for ranking in rankings]
    rouge1, rouge2, rouge_l = _rouge_scores(clips, extracts)
    return Scores(
        system=system,
        split=split,
        clips=len(clips),
        clips_without_abstract=sum(not clip.abstract for clip in clips),
        missing_predictions=missing,
        at={k: _extract_scores(clips, [ranking[:k] for ranking in rankings]) for k in LENGTHS},
        rouge1=rouge1,
        rouge2=rouge2,
        rougeL=rouge_l,
    )


def _refuse_seen_recordings(run: RunRecord, release: Path, split: Split, clips: list[Clip]) -> None:
    # Validation is where runs are tuned and compared, so only there may a run meet what it was tuned on.
    seen = {} if split == "validation" else {recording.fingerprint: "tuned" for recording in run.tuned_on}
    seen |= {recording.fingerprint: "trained" for recording in run.trained_on}
    scored = {clip.recording for clip in clips}
    for recording in read_table(release, "recordings", split, RecordingRow):
        if recording.id in scored and recording.fingerprint in seen:
            raise Refused(
                f"This run was {seen[recording.fingerprint]} on the transcript of {recording.id}, "
                f"which is in this release's {split} split; train a run on this release instead."
            )


def _extract_scores(clips: list[Clip], extracts: list[list[int]]) -> ExtractScores:
    rows = [
        (*match(extract, clip.extract), sum(utterance.word_count for utterance in clip.picked(extract)))
        for clip, extract in zip(clips, extracts, strict=True)
    ]
    return ExtractScores(*column_means(rows, [clip.recording for clip in clips]))


def _rouge_scores(clips: list[Clip], extracts: list[list[int]]) -> list[Estimate]:
    rows, recordings = [], []
    for clip, extract in zip(clips, extracts, strict=True):
        if clip.abstract:
            spoken = language(clip.language)
            summary = spoken.join([utterance.text for utterance in clip.picked(extract)])
            figures = rouge(clip.abstract, summary, spoken)
            rows.append((figures.rouge1, figures.rouge2, figures.rougeL))
            recordings.append(clip.recording)
    return column_means(rows, recordings) if rows else [undefined("No scored clip has an abstract.")] * 3
