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
from models_bench.metrics.wording import shared_wording
from models_bench.predictions import ClipPrediction, read_rows
from models_bench.scorer import Mark, Outcome, Result, Scorer, Scores
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip, Summary, labelled_clips
from models_bench.summarize.systems import summarize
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
    """Keyed by the number of utterances picked. Empty for an abstractive system."""
    abstractive: bool = False
    """The system writes its own text, so it has only ROUGE."""
    words: Estimate
    """In the summaries that ROUGE is given."""
    rouge1: Estimate
    rouge2: Estimate
    rougeL: Estimate  # noqa: N815


class SummaryScorer(Scorer[Summary]):
    noun, headline, needs = "clip", f"F1@{EXTRACT_LENGTH}", "labelled clips"

    @cached_property
    def clips(self) -> list[Clip]:
        return list(labelled_clips(self.release, self.split))

    @property
    def recordings(self) -> list[str]:
        return [clip.recording for clip in self.clips]

    def ask(self, system: str, progress: Progress) -> list[Summary]:
        unlabelled = [replace(clip, extract=[], abstract="") for clip in self.clips]
        return summarize(system, self.clips if system == "oracle" else unlabelled, progress)

    def read(self, file: Path) -> list[Summary | None]:
        clips = {(clip.recording, clip.number): clip for clip in self.clips}
        summaries: dict[tuple[str, int], Summary] = {}
        abstractive = None
        for where, row in read_rows(file, ClipPrediction):
            if abstractive not in (None, row.extract is None):
                raise Refused(f"{where}: a file must hold only extracts or only abstracts.")
            abstractive = row.extract is None
            if not (clip := clips.get((row.recording, row.clip))):
                continue
            if outside := set(row.extract or ()) - {utterance.index for utterance in clip.utterances}:
                raise Refused(
                    f"{where}: utterance {min(outside)} is not in {row.name}; "
                    "positions count from 0 at the start of the recording."
                )
            summary = str(row.abstract) if row.extract is None else row.ranking or row.extract
            summaries[row.recording, row.clip] = summary
        return [summaries.get(key) for key in clips]

    def measure(self, system: str, answers: Sequence[Summary | None]) -> Result:
        if abstractive := any(isinstance(answer, str) for answer in answers):
            texts, at = [str(answer or "") for answer in answers], {}
            pairs = zip(self.clips, texts, strict=True)
            outcomes = [_abstract_outcome(clip, text) for clip, text in pairs if clip.abstract]
        else:
            rankings = [answer if isinstance(answer, list) else [] for answer in answers]
            extracts = [ranking[:EXTRACT_LENGTH] for ranking in rankings]
            at = {k: self._extract_figures([ranking[:k] for ranking in rankings]) for k in LENGTHS}
            texts = list(map(_text, self.clips, rankings if system == "oracle" else extracts))
            outcomes = list(map(_outcome, self.clips, extracts))
        rouge1, rouge2, rouge_l, words = self._rouge_figures(texts)
        scores = SummaryScores(
            system=system,
            split=self.split,
            missing_predictions=answers.count(None),
            clips=len(self.clips),
            clips_without_abstract=sum(not clip.abstract for clip in self.clips),
            at={k: ExtractScores(*(figure.estimate for figure in figures)) for k, figures in at.items()},
            abstractive=abstractive,
            words=words.estimate,
            rouge1=rouge1.estimate,
            rouge2=rouge2.estimate,
            rougeL=rouge_l.estimate,
        )
        figures = {f"F1@{k}": f1 for k, (_, _, f1, _) in reversed(at.items())}
        figures |= {"ROUGE-1": rouge1, "ROUGE-2": rouge2, "ROUGE-L": rouge_l}
        return Result(scores, figures, outcomes)

    def _extract_figures(self, extracts: list[list[int]]) -> list[Figure]:
        rows = [
            (*match(extract, clip.extract), sum(utterance.word_count for utterance in clip.picked(extract)))
            for clip, extract in zip(self.clips, extracts, strict=True)
        ]
        return column_means(rows, self.recordings)

    def _rouge_figures(self, texts: list[str]) -> list[Figure]:
        rows, recordings = [], []
        for clip, text in zip(self.clips, texts, strict=True):
            if clip.abstract:
                spoken = language(clip.language)
                figures = rouge(clip.abstract, text, spoken)
                rows.append((figures.rouge1, figures.rouge2, figures.rougeL, spoken.count_words(text)))
                recordings.append(clip.recording)
        if not rows:
            return [Figure(None, reason="No scored clip has an abstract.")] * 4
        return column_means(rows, recordings)


def _text(clip: Clip, extract: list[int]) -> str:
    return language(clip.language).join([utterance.text for utterance in clip.picked(extract)])


def _abstract_outcome(clip: Clip, text: str) -> Outcome:
    spoken = language(clip.language)
    return Outcome(
        recording=clip.recording,
        first=clip.utterances[0].index,
        last=clip.utterances[-1].index,
        figure=rouge(clip.abstract, text, spoken).rouge1,
        reference=shared_wording(clip.abstract, text, spoken),
        predicted=shared_wording(text, clip.abstract, spoken),
    )


def _outcome(clip: Clip, extract: list[int]) -> Outcome:
    return Outcome(
        recording=clip.recording,
        first=clip.utterances[0].index,
        last=clip.utterances[-1].index,
        figure=match(extract, clip.extract).f1,
        reference=[Mark(at in extract, utterance=at) for at in sorted(clip.extract)],
        predicted=[Mark(at in clip.extract, utterance=at) for at in sorted(extract)],
    )
