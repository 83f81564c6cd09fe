"""Scores extracts against the reference label, and by ROUGE against the abstract."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from annotation.agreement.estimate import Estimate
from corpus.text.language import language
from corpus.text.rouge import rouge
from models_bench.metrics.extracts import match
from models_bench.metrics.means import Figure, column_means
from models_bench.predictions import ClipPrediction, read_rows
from models_bench.scorer import Mark, Outcome, Result, Scorer, Scores
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip, labelled_clips
from models_bench.summarize.systems import load_summarizer
from workspace.errors import Refused
from workspace.progress import Progress

LENGTHS = (3, 4, EXTRACT_LENGTH)


class ExtractScores(Struct):
    precision: Estimate
    recall: Estimate
    f1: Estimate
    words: Estimate


class SummaryScores(Scores, kw_only=True, tag="summaries"):
    clips: int
    clips_without_abstract: int
    """Left out of ROUGE."""
    at: dict[int, ExtractScores]
    """Keyed by the number of utterances picked."""
    rouge1: Estimate
    rouge2: Estimate
    rougeL: Estimate  # noqa: N815


class SummaryScorer(Scorer[list[int]]):
    noun, headline, needs = "clip", f"F1@{EXTRACT_LENGTH}", "labelled clips"

    @cached_property
    def clips(self) -> list[Clip]:
        return list(labelled_clips(self.release, self.split))

    @property
    def recordings(self) -> list[str]:
        return [clip.recording for clip in self.clips]

    def ask(self, system: str, progress: Progress) -> list[list[int]]:
        summarize = load_summarizer(system, {clip.language for clip in self.clips}, progress)
        rankings = []
        for clip in self.clips:
            rankings.append(summarize(clip if system == "oracle" else replace(clip, extract=[], abstract="")))
            progress.advance("Summarizing", len(rankings), len(self.clips))
        return rankings

    def read(self, file: Path) -> list[list[int] | None]:
        clips = {(clip.recording, clip.number): clip for clip in self.clips}
        rankings = {}
        for where, row in read_rows(file, ClipPrediction):
            if clip := clips.get((row.recording, row.clip)):
                if outside := set(row.extract) - {utterance.index for utterance in clip.utterances}:
                    raise Refused(
                        f"{where}: utterance {min(outside)} is not in {row.name}; "
                        "positions count from 0 at the start of the recording."
                    )
                rankings[row.recording, row.clip] = row.ranking or row.extract
        return [rankings.get(key) for key in clips]

    def measure(self, system: str, answers: Sequence[list[int] | None]) -> Result:
        rankings = [ranking or [] for ranking in answers]
        extracts = [ranking[:EXTRACT_LENGTH] for ranking in rankings]
        at = {k: self._extract_figures([ranking[:k] for ranking in rankings]) for k in LENGTHS}
        rouge1, rouge2, rouge_l = self._rouge_figures(rankings if system == "oracle" else extracts)
        scores = SummaryScores(
            system=system,
            split=self.split,
            missing_predictions=answers.count(None),
            clips=len(self.clips),
            clips_without_abstract=sum(not clip.abstract for clip in self.clips),
            at={k: ExtractScores(*(figure.estimate for figure in figures)) for k, figures in at.items()},
            rouge1=rouge1.estimate,
            rouge2=rouge2.estimate,
            rougeL=rouge_l.estimate,
        )
        figures = {f"F1@{k}": f1 for k, (_, _, f1, _) in reversed(at.items())}
        figures |= {"ROUGE-1": rouge1, "ROUGE-2": rouge2, "ROUGE-L": rouge_l}
        return Result(scores, figures, list(map(_outcome, self.clips, extracts)))

    def _extract_figures(self, extracts: list[list[int]]) -> list[Figure]:
        rows = [
            (*match(extract, clip.extract), sum(utterance.word_count for utterance in clip.picked(extract)))
            for clip, extract in zip(self.clips, extracts, strict=True)
        ]
        return column_means(rows, self.recordings)

    def _rouge_figures(self, extracts: list[list[int]]) -> list[Figure]:
        rows, recordings = [], []
        for clip, extract in zip(self.clips, extracts, strict=True):
            if clip.abstract:
                spoken = language(clip.language)
                summary = spoken.join([utterance.text for utterance in clip.picked(extract)])
                figures = rouge(clip.abstract, summary, spoken)
                rows.append((figures.rouge1, figures.rouge2, figures.rougeL))
                recordings.append(clip.recording)
        if not rows:
            return [Figure(None, reason="No scored clip has an abstract.")] * 3
        return column_means(rows, recordings)


def _outcome(clip: Clip, extract: list[int]) -> Outcome:
    return Outcome(
        recording=clip.recording,
        first=clip.utterances[0].index,
        last=clip.utterances[-1].index,
        figure=match(extract, clip.extract).f1,
        reference=[Mark(at in extract, utterance=at) for at in sorted(clip.extract)],
        predicted=[Mark(at in clip.extract, utterance=at) for at in sorted(extract)],
    )
