"""Scores teasers against descriptions by ROUGE, for each recording and then averaged."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import cast

from msgspec import Struct, structs

from annotation.agreement.estimate import Estimate
from corpus.text.language import language
from corpus.text.rouge import rouge
from models_bench.metrics.means import column_means
from models_bench.metrics.wording import shared_wording
from models_bench.predictions import TeaserPrediction, read_rows
from models_bench.scorer import Outcome, Result, Scorer, Scores
from models_bench.systems import Board, find_run, load_baseline, run_loader
from models_bench.teaser.talks import Described, Writer, described_talks
from workspace.progress import Progress

FIGURES = [f"{kind}ROUGE-{order}" for kind in ("", "Stemmed ") for order in "12L"]


class Rouge(Struct):
    rouge1: Estimate
    rouge2: Estimate
    rougeL: Estimate  # noqa: N815


class TeaserScores(Scores, kw_only=True, tag="teasers"):
    """ROUGE is unstemmed, as in the paper, unless it is under `stemmed`."""

    recordings: int
    rouge1: Estimate
    rouge2: Estimate
    rougeL: Estimate  # noqa: N815
    stemmed: Rouge
    words: Estimate
    reference_words: float


def load_writer(system: str) -> Writer:
    if run := find_run(system):
        return cast(Writer, run_loader(run, "teasers", "writer")(run, Path(system)))
    return cast(Writer, load_baseline(system, Board("teasers"), None))


class TeaserScorer(Scorer[str]):
    noun, headline, needs = "recording", "ROUGE-1", "recordings with a description"

    @cached_property
    def scored(self) -> list[Described]:
        return list(described_talks(self.release, self.split))

    @property
    def recordings(self) -> list[str]:
        return [talk.id for talk, _ in self.scored]

    def ask(self, system: str, progress: Progress) -> list[str]:
        return load_writer(system)([talk for talk, _ in self.scored], progress)

    def read(self, file: Path) -> list[str | None]:
        texts = {row.recording: row.text for _, row in read_rows(file, TeaserPrediction)}
        return [texts.get(recording) for recording in self.recordings]

    def measure(self, system: str, answers: Sequence[str | None]) -> Result:
        rows, outcomes = [], []
        for (talk, description), answer in zip(self.scored, answers, strict=True):
            spoken, teaser = language(talk.language), answer or ""
            plain, stemmed = (rouge(description, teaser, spoken, stemmed=each) for each in (False, True))
            lengths = spoken.count_words(teaser), spoken.count_words(description)
            rows.append((*structs.astuple(plain), *structs.astuple(stemmed), *lengths))
            outcomes.append(
                Outcome(
                    recording=talk.id,
                    first=0,
                    last=len(talk.utterances) - 1,
                    figure=plain.rouge1,
                    reference=shared_wording(description, teaser, spoken),
                    predicted=shared_wording(teaser, description, spoken),
                )
            )
        *figures, words, reference_words = column_means(rows, self.recordings)
        rouge1, rouge2, rouge_l, *stems = (figure.estimate for figure in figures)
        scores = TeaserScores(
            system=system,
            split=self.split,
            missing_predictions=answers.count(None),
            recordings=len(rows),
            rouge1=rouge1,
            rouge2=rouge2,
            rougeL=rouge_l,
            stemmed=Rouge(*stems),
            words=words.estimate,
            reference_words=reference_words.value or 0.0,
        )
        return Result(scores, dict(zip(FIGURES, figures, strict=True)), outcomes)
