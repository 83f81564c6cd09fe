"""Scores recognisers against a release's transcripts. WER and CER are pooled over all the words."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from annotation.agreement.estimate import Estimate
from annotation.releases.format import RecordingRow
from corpus.recognition import Silence, require_recognisers
from corpus.text.language import language
from models_bench.metrics.means import Figure, column_means
from models_bench.metrics.word_errors import Passage, align, spoken_words
from models_bench.predictions import TranscriptPrediction, read_rows
from models_bench.scorer import Mark, Outcome, Result, Scorer, Scores
from models_bench.speech.released import NEEDS, recognise, spoken_recordings
from workspace.errors import Refused
from workspace.progress import Part, Progress

STORED = "recognised"
"""The baseline that takes the recognised transcripts that a release holds."""
COUNTED = {
    "WER": ("word_errors", "words"),
    "CER": ("character_errors", "characters"),
    "Substituted": ("substituted", "words"),
    "Deleted": ("deleted", "words"),
    "Inserted": ("inserted", "words"),
}


class TranscriptScores(Scores, kw_only=True, tag="transcripts"):
    """The three kinds of error are shares of the reference's words, and sum to `wer`."""

    recordings: int
    words: int
    wer: Estimate
    cer: Estimate
    substituted: Estimate
    deleted: Estimate
    inserted: Estimate


class TranscriptScorer(Scorer[list[str]]):
    noun, headline, needs, lower_is_better = "passage", "WER", NEEDS, True

    @cached_property
    def scored(self) -> list[RecordingRow]:
        return [
            row
            for row in spoken_recordings(self.release, self.split)
            if any(spoken_words(each.text, language(row.language)) for each in row.utterances)
        ]

    @property
    def recordings(self) -> list[str]:
        return [row.id for row in self.scored]

    def ask(self, system: str, progress: Progress) -> list[list[str]]:
        """A recogniser cuts by silence, as it does in use, so it is shown nothing of the reference."""
        if system == STORED:
            if not any(row.recognised for row in self.scored):
                raise Refused(f"No recording of the {self.split} split has a recognised transcript.")
            return [[each.text for each in row.recognised] for row in self.scored]
        require_recognisers()
        from models_bench.speech.recogniser import load_recogniser
        from models_bench.speech.transcription import Transcriber

        recogniser, answers = load_recogniser(system), []
        for number, row in enumerate(self.scored):
            transcriber = Transcriber(recogniser, Part(progress, row.id, number, len(self.scored)))
            heard = recognise(transcriber, self.release, row, "silence", Silence())
            answers.append([each.text for each in heard])
        return answers

    def read(self, file: Path) -> list[list[str] | None]:
        texts = {row.recording: [row.transcript] for _, row in read_rows(file, TranscriptPrediction)}
        return [texts.get(recording) for recording in self.recordings]

    def measure(self, system: str, answers: Sequence[list[str] | None]) -> Result:
        items = [
            (row.id, passage)
            for row, heard in zip(self.scored, answers, strict=True)
            for passage in align([each.text for each in row.utterances], heard or [], language(row.language))
        ]
        figures = {name: _pooled(items, *counts) for name, counts in COUNTED.items()}
        wer, cer, substituted, deleted, inserted = (figure.estimate for figure in figures.values())
        scores = TranscriptScores(
            system=system,
            split=self.split,
            missing_predictions=answers.count(None),
            recordings=len(answers),
            words=sum(passage.words for _, passage in items),
            wer=wer,
            cer=cer,
            substituted=substituted,
            deleted=deleted,
            inserted=inserted,
        )
        return Result(scores, figures, [_outcome(*item) for item in items])


def _pooled(items: list[tuple[str, Passage]], counted: str, among: str) -> Figure:
    rows = [(getattr(passage, counted), getattr(passage, among)) for _, passage in items]
    errors, total = column_means(rows, [recording for recording, _ in items])
    share = sum(row[0] for row in rows) / sum(row[1] for row in rows)
    return Figure(share, np.divide(errors.resampled, total.resampled).tolist(), len(rows))


def _outcome(recording: str, passage: Passage) -> Outcome:
    """Its two lists of marks are aligned, place by place."""
    return Outcome(
        recording=recording,
        first=passage.first,
        last=passage.last,
        figure=passage.word_errors / passage.words,
        reference=[Mark(pair.said == pair.heard, pair.said) for pair in passage.pairs],
        predicted=[Mark(pair.said == pair.heard, pair.heard) for pair in passage.pairs],
    )
