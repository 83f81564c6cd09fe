"""A summary of each clip."""

from collections.abc import Iterator

from corpus.transcript import DEFAULT_CLIP_SECONDS, cut_into_clips
from models_bench.predictions import ClipPrediction
from models_bench.summarize.clips import Clip
from models_bench.summarize.scoring import SummaryScorer, SummaryScores
from models_bench.summarize.systems import summarize
from models_bench.tasks.task import Asked, Definition, Report, Scoring, Table, percent
from workspace.errors import Refused
from workspace.wording import counted


def predict(asked: Asked) -> Iterator[ClipPrediction]:
    clip_seconds = asked.clip_seconds
    if clip_seconds is None:
        clip_seconds = asked.run.clip_seconds if asked.run else DEFAULT_CLIP_SECONDS
    if asked.utterances < 1:
        raise Refused("An extract must have at least one utterance.", field="utterances")
    if clip_seconds < 1:
        raise Refused("A clip must be at least one second long.", field="clip_seconds")
    clips = [
        Clip(recording=transcript.id, number=number, language=transcript.language, utterances=list(spoken))
        for transcript in asked.transcripts()
        for number, spoken in cut_into_clips(transcript.utterances, clip_seconds).items()
    ]
    for clip, summary in zip(clips, summarize(asked.system, clips, asked.progress), strict=True):
        if isinstance(summary, str):
            yield ClipPrediction(clip.recording, clip.number, abstract=summary)
        else:
            ranking = summary[: asked.utterances]
            yield ClipPrediction(clip.recording, clip.number, sorted(ranking), ranking)


def describe(scores: SummaryScores) -> Report:
    rows = [
        (k, percent(at.precision), percent(at.recall), percent(at.f1), f"{at.words.value:.0f}")
        for k, at in scores.at.items()
    ]
    lines: list[str | Table] = [
        "It writes abstracts, so it has no F1."
        if scores.abstractive
        else Table(("Utterances", "Precision", "Recall", "F1", "Words"), rows),
        "",
        f"ROUGE-1  {percent(scores.rouge1)}",
        f"ROUGE-2  {percent(scores.rouge2)}",
        f"ROUGE-L  {percent(scores.rougeL)}",
    ]
    if scores.clips_without_abstract:
        lines.append(f"Clips with no abstract, left out of ROUGE: {scores.clips_without_abstract}.")
    return counted(scores.clips, "clip"), lines


TASK = Definition(
    predict,
    Scoring(
        scorer=SummaryScorer,
        scores=SummaryScores,
        describe=describe,
        template="parts/summary_scores.html",
        row_fields=("clip", "extract"),
        errors="transcript",
    ),
)
