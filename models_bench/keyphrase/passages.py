"""A paragraph or a chapter as keyphrase models see it, from a release or from a transcript."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from annotation.releases.format import ChapterRow, RecordingRow, SegmentRow, read_table
from corpus.text.language import language
from corpus.transcript import Split
from models_bench.run_folder import Level as Level
from workspace.progress import Progress


class Passage(Struct, kw_only=True):
    recording: str
    first: int
    last: int
    """The position in the recording of its last utterance, which it includes."""
    language: str
    title: str
    """The recording's."""
    utterances: list[str]
    text: str
    keyphrases: list[str] = []
    """The reference label's, most important first. Empty in all that a model is asked about."""
    paragraphs: list["Passage"] = []
    """A chapter's, in order. Empty where the recording has none."""

    def part(self, first: int, last: int, keyphrases: Sequence[str] = ()) -> "Passage":
        """What it holds of the utterances from `first` to `last`, which are positions in the recording."""
        first, last = max(first, self.first), min(last, self.last)
        utterances = self.utterances[first - self.first : last - self.first + 1]
        return replace(
            self,
            first=first,
            last=last,
            utterances=utterances,
            text=language(self.language).join(utterances),
            keyphrases=list(keyphrases),
            paragraphs=[],
        )


Extractor = Callable[[Sequence[Passage], Progress], list[list[str]]]
"""Gives each passage's phrases, best first. All of them count at M, so it decides where to stop."""


def whole_recording(recording: str, code: str, title: str, utterances: list[str]) -> Passage:
    return Passage(
        recording=recording,
        first=0,
        last=len(utterances) - 1,
        language=code,
        title=title,
        utterances=utterances,
        text=language(code).join(utterances),
    )


def labelled_passages(release: Path, level: Level, split: Split) -> list[Passage]:
    """Every segment of the reference labels, in order, even one that was given no phrase."""
    recordings = {
        row.id: whole_recording(row.id, row.language, row.title, [spoken.text for spoken in row.utterances])
        for row in read_table(release, "recordings", split, RecordingRow)
    }
    passages = []
    for row in read_table(release, level, split, ChapterRow if level == "chapters" else SegmentRow):
        passage = recordings[row.recording].part(row.first, row.last, [p.text for p in row.keyphrases])
        if isinstance(row, ChapterRow):
            passage.paragraphs = [
                passage.part(inner.first, inner.last, [phrase.text for phrase in inner.keyphrases])
                for inner in row.paragraphs
            ]
        passages.append(passage)
    return passages


def unlabelled(passage: Passage) -> Passage:
    return replace(passage, keyphrases=[], paragraphs=[unlabelled(inner) for inner in passage.paragraphs])
