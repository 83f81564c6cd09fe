"""Scores keyphrases at 3 and at M: all of them, those that the segment says, and those that it does not."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from annotation.agreement.estimate import Estimate
from corpus.text.language import language
from corpus.text.phrases import PhraseFinder
from models_bench.keyphrase.passages import Passage, labelled_passages, unlabelled
from models_bench.keyphrase.systems import load_extractor
from models_bench.metrics.keyphrases import distinct, precision_and_recall
from models_bench.metrics.means import Figure, column_means, harmonic_mean, macro_f1
from models_bench.predictions import KeyphrasePrediction, read_rows
from models_bench.run_folder import Level
from models_bench.scorer import Mark, Outcome, Result, Scorer, Scores
from workspace.errors import Refused
from workspace.progress import Progress

CUTOFFS = {"3": 3, "M": None}
KINDS: dict[str, Callable[[Mark], bool]] = {
    "all": lambda phrase: True,
    "present": lambda phrase: not phrase.absent,
    "absent": lambda phrase: phrase.absent,
}

Phrases = dict[str, Mark]
"""By stemmed form, best first."""


class CutoffScores(Struct):
    precision: Estimate
    recall: Estimate
    f1: Estimate


class PhraseScores(Struct):
    segments: int
    """Those whose reference has a phrase of this kind. The means are over them."""
    at: dict[str, CutoffScores]
    """Keyed `3` and `M`."""


class KeyphraseScores(Scores, kw_only=True, tag="keyphrases"):
    level: Level
    segments_without_keyphrases: int
    """Left out."""
    all: PhraseScores
    present: PhraseScores
    absent: PhraseScores


class KeyphraseScorer(Scorer[list[str]]):
    noun, headline, needs = "segment", "F1@3", "segments with keyphrases"

    @cached_property
    def passages(self) -> list[Passage]:
        return labelled_passages(self.release, self.level, self.split)

    @cached_property
    def scored(self) -> list[Passage]:
        return list(filter(_has_reference, self.passages))

    @property
    def recordings(self) -> list[str]:
        return [passage.recording for passage in self.scored]

    def ask(self, system: str, progress: Progress) -> list[list[str]]:
        # It is asked about every segment, since which of them have phrases is also part of the labels.
        asked = self.passages if system == "oracle" else list(map(unlabelled, self.passages))
        answers = load_extractor(system, self.level, self.release)(asked, progress)
        return [
            found for passage, found in zip(self.passages, answers, strict=True) if _has_reference(passage)
        ]

    def read(self, file: Path) -> list[list[str] | None]:
        lasts = {(passage.recording, passage.first): passage.last for passage in self.scored}
        found = {}
        for where, row in read_rows(file, KeyphrasePrediction):
            if (key := (row.recording, row.first)) in lasts:
                if row.last not in (None, lasts[key]):
                    raise Refused(
                        f"{where}: {row.name} ends at {row.last}, but among the release's {self.level} it "
                        f"ends at {lasts[key]}; check the level, and predict on the release's own segments."
                    )
                found[key] = row.keyphrases
        return [found.get(key) for key in lasts]

    def measure(self, system: str, answers: Sequence[list[str] | None]) -> Result:
        marked = [_mark(passage, found or []) for passage, found in zip(self.scored, answers, strict=True)]
        by_kind = {}
        figures: dict[str, Figure] = {}
        for kind in KINDS:
            segments, at = self._figures(kind, marked)
            estimates = {name: CutoffScores(*(each.estimate for each in three)) for name, three in at.items()}
            by_kind[kind] = PhraseScores(segments, estimates)
            for name, (precision, recall, f1) in at.items():
                if kind == "all":
                    figures |= {f"F1@{name}": f1, f"P@{name}": precision, f"R@{name}": recall}
                else:
                    figures[f"F1@{name}, {kind}"] = f1
        scores = KeyphraseScores(
            system=system,
            split=self.split,
            missing_predictions=answers.count(None),
            level=self.level,
            segments_without_keyphrases=len(self.passages) - len(self.scored),
            **by_kind,
        )
        outcomes = [_outcome(passage, *both) for passage, both in zip(self.scored, marked, strict=True)]
        return Result(scores, figures, outcomes)

    def _figures(
        self, kind: str, marked: list[tuple[Phrases, Phrases]]
    ) -> tuple[int, dict[str, list[Figure]]]:
        kept, recordings = [], []
        for recording, both in zip(self.recordings, marked, strict=True):
            predicted, reference = ([key for key, mark in side.items() if KINDS[kind](mark)] for side in both)
            if reference:
                kept.append((predicted, reference))
                recordings.append(recording)
        if not kept:
            return 0, {name: [Figure(None, reason=f"No reference phrase is {kind}.")] * 3 for name in CUTOFFS}
        at = {}
        for name, cutoff in CUTOFFS.items():
            precision, recall = column_means(
                [precision_and_recall(*both, cutoff) for both in kept], recordings
            )
            at[name] = [precision, recall, macro_f1(precision, recall)]
        return len(kept), at


def _has_reference(passage: Passage) -> bool:
    return bool(distinct(passage.keyphrases, language(passage.language)))


def _mark(passage: Passage, found: list[str]) -> tuple[Phrases, Phrases]:
    """The predicted phrases and the reference's."""
    spoken = language(passage.language)
    finder = PhraseFinder(passage.utterances, spoken)
    predicted, reference = distinct(found, spoken), distinct(passage.keyphrases, spoken)

    def marks(ours: dict[str, str], theirs: dict[str, str]) -> Phrases:
        return {key: Mark(key in theirs, text, absent=not finder.find(text)) for key, text in ours.items()}

    return marks(predicted, reference), marks(reference, predicted)


def _outcome(passage: Passage, predicted: Phrases, reference: Phrases) -> Outcome:
    return Outcome(
        recording=passage.recording,
        first=passage.first,
        last=passage.last,
        figure=harmonic_mean(*precision_and_recall(list(predicted), reference, CUTOFFS["3"])),
        reference=list(reference.values()),
        predicted=list(predicted.values()),
    )
