"""The summary task of StreamHover (Cho et al. 2021, section 3): an extract and an abstract for a clip."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, convert

from annotation.agreement import extracts
from annotation.agreement.bins import marked_bins
from annotation.agreement.habits import habits
from annotation.kinds.kind import (
    Accepted,
    ClipFacts,
    DatasetKind,
    Importing,
    Material,
    Measured,
    Releasing,
    Shown,
    as_spoken,
)
from annotation.releases.format import SummaryLabelRow, SummaryRow
from corpus.text.language import language
from corpus.transcript import AbstractSentence, AnyAnnotation, SummaryAnnotation, Utterance
from workspace.errors import Refused
from workspace.shapes import Count
from workspace.wording import counted, listed

LONGEST_ABSTRACT = 10_000


class SummaryLabel(Struct, omit_defaults=True):
    extract: Annotated[tuple[Count, ...], Meta(max_length=10_000)] = ()
    """Positions of utterances in the recording."""
    abstract: Annotated[str, Meta(max_length=10 * LONGEST_ABSTRACT)] = ""
    chitchat: bool = False


class SummaryRules(Struct, forbid_unknown_fields=True):
    min_abstract_characters: Annotated[
        int, Meta(ge=0, le=LONGEST_ABSTRACT, title="Least characters in the abstract")
    ] = 100
    min_picks: Annotated[int, Meta(ge=1, le=100, title="Least picked utterances")] = 1
    advised_min_words: Annotated[Count, Meta(title="Advised least words in the extract")] = 50
    advised_max_words: Annotated[Count, Meta(title="Advised most words in the extract")] = 80
    allow_chitchat: Annotated[bool, Meta(title="A clip can be marked as chit-chat")] = True

    def __post_init__(self) -> None:
        if self.advised_max_words < self.advised_min_words:
            raise ValueError("The advised most words is below the advised least")


class SummaryCells(Struct):
    clip: int | None
    chitchat: bool
    extract: str
    extract_text: str
    abstract: str


class Summary(DatasetKind[SummaryLabel, SummaryRules]):
    name = "summary"
    title = "Summaries"
    description = "Pick each clip's key utterances, and write a short abstract."
    table = "summaries"
    lease_minutes = 30
    has_right_answer = True
    label_shape = SummaryLabel
    rules_shape = SummaryRules
    report_shape = extracts.SummaryReport
    row_shape = SummaryRow
    csv_shape = SummaryCells

    def check(self, label: SummaryLabel, material: Material, rules: SummaryRules) -> SummaryLabel:
        abstract, picks = label.abstract.strip(), set(label.extract)
        if label.chitchat:
            if not rules.allow_chitchat:
                raise Refused("This queue does not take chit-chat.", field="chitchat")
            if picks or abstract:
                raise Refused("A chit-chat clip has no extract and no abstract.", field="chitchat")
            return SummaryLabel(chitchat=True)
        if outside := picks - {utterance.index for utterance in material.utterances}:
            raise Refused(
                f"The extract has picks outside this clip: {listed(sorted(outside))}.", field="extract"
            )
        # A short clip must stay possible to finish.
        least_picks = min(rules.min_picks, len(material.utterances))
        if len(picks) < least_picks:
            raise Refused(f"The extract needs at least {counted(least_picks, 'utterance')}.", field="extract")
        length = len(" ".join(abstract.split()))
        if length < rules.min_abstract_characters:
            least = counted(rules.min_abstract_characters, "character")
            raise Refused(f"The abstract needs at least {least}, and has {length}.", field="abstract")
        if length > LONGEST_ABSTRACT:
            raise Refused(f"The abstract is longer than {LONGEST_ABSTRACT:,} characters.", field="abstract")
        return SummaryLabel(tuple(sorted(picks)), abstract)

    def suggested(self, label: SummaryLabel, material: Material, rules: SummaryRules) -> SummaryLabel:
        """The best utterances that fit, until the extract has its advised length."""
        if label.chitchat and rules.allow_chitchat:
            return SummaryLabel(chitchat=True)
        lengths = {utterance.index: utterance.word_count for utterance in material.utterances}
        picks: list[int] = []
        words = 0
        for position in label.extract:
            if len(picks) < rules.min_picks or words + lengths[position] <= rules.advised_max_words:
                picks.append(position)
                words += lengths[position]
            if words >= rules.advised_min_words and len(picks) >= rules.min_picks:
                break
        return SummaryLabel(tuple(sorted(picks)))

    def figures(self, label: SummaryLabel, material: Material) -> extracts.SummaryFigures:
        picks = set(label.extract)
        picked = [utterance for utterance in material.utterances if utterance.index in picks]
        spans = [(utterance.start_ms, utterance.end_ms) for utterance in picked]
        text = language(material.language)
        return extracts.SummaryFigures(
            bins=marked_bins(spans, material.start_ms),
            chitchat=label.chitchat,
            extract_utterances=len(picked),
            extract_words=sum(utterance.word_count for utterance in picked),
            extract_ms=sum(end - start for start, end in spans),
            abstract_sentences=len(text.sentences(label.abstract)) if label.abstract else 0,
            abstract_words=text.count_words(label.abstract),
            habits=habits(picks, label.abstract, material.utterances, text),
        )

    def shown(self, label: SummaryLabel, material: Material) -> Shown:
        return Shown(
            "Chit-chat" if label.chitchat else label.abstract, dict.fromkeys(label.extract, "Picked")
        )

    def score(self, figures: Any, answer: Any) -> float:
        """F1 of the 10-second bins that the extracts mark. Chit-chat matches only chit-chat."""
        ours, theirs = (set(convert(each, extracts.SummaryFigures).bins) for each in (figures, answer))
        return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0

    def imported(
        self, annotation: AnyAnnotation, importing: Importing
    ) -> Iterator[tuple[int | None, SummaryLabel, Material]]:
        assert isinstance(annotation, SummaryAnnotation)
        transcript, clip_seconds, clips = importing.transcript, importing.clip_seconds, importing.clips
        names_clips = annotation.clips is not None or any(
            each.clip is not None for each in annotation.abstract
        )
        if names_clips and annotation.clip_seconds not in (None, clip_seconds):
            raise Refused(
                f"its labels are for clips of {annotation.clip_seconds} seconds, "
                f"but the project cuts clips of {clip_seconds}"
            )

        def clip_of(position: int) -> int:
            return transcript.utterances[position].start_ms // (clip_seconds * 1000)

        picks, sentences = defaultdict(list), defaultdict(list)
        for position in sorted(set(annotation.extract)):
            picks[clip_of(position)].append(position)
        covered = clips.keys() if annotation.clips is None else clips.keys() & annotation.clips
        for sentence in annotation.abstract:
            if (sentence.clip or 0) * clip_seconds * 1000 > transcript.duration_ms:
                raise Refused(f"the abstract names clip {sentence.clip}, which is outside the recording")
            linked = {sentence.clip, *map(clip_of, sentence.utterances)} - {None}
            # Where one clip is all that was labelled, a sentence can only be about that one.
            for number in linked or (covered if len(covered) == 1 else ()):
                sentences[number].append(sentence.text)
        if stray := picks.keys() - covered:
            raise Refused(
                f"{annotation.annotator} has picks in clip {min(stray)}, which `clips` does not list"
            )
        for number in sorted(covered):
            abstract = language(transcript.language).join(sentences[number])
            label = (
                SummaryLabel(tuple(picks[number]), abstract) if picks[number] else SummaryLabel(chitchat=True)
            )
            yield number, label, Material(clips[number], transcript.language, number * clip_seconds * 1000)

    def exported(
        self, label: SummaryLabel, clip: int | None, clip_seconds: int, basis: None
    ) -> AnyAnnotation:
        assert clip is not None
        return SummaryAnnotation(
            extract=label.extract,
            abstract=(AbstractSentence(label.abstract),) if label.abstract else (),
            clips=(clip,),
            clip_seconds=clip_seconds,
            clips_only=True,
        )

    def csv_rows(
        self, label: SummaryLabel, clip: int | None, utterances: list[Utterance]
    ) -> Iterator[SummaryCells]:
        picked = "\n".join([as_spoken(utterances[position]) for position in label.extract])
        yield SummaryCells(clip, label.chitchat, " ".join(map(str, label.extract)), picked, label.abstract)

    def agreement(self, labels: Sequence[Measured], clips: dict[int, ClipFacts]) -> extracts.SummaryReport:
        return extracts.report(labels, clips)

    def describe_agreement(self, report: extracts.SummaryReport) -> str:
        return extracts.describe(report)

    def release_rows(
        self, releasing: Releasing, labels: Sequence[Accepted[SummaryLabel]]
    ) -> Iterator[SummaryRow]:
        by_clip = defaultdict(list)
        for each in labels:
            label = each.label
            by_clip[each.clip].append(
                SummaryLabelRow(
                    each.pseudonym,
                    list(label.extract),
                    label.abstract,
                    label.chitchat,
                    each.model_made,
                    each.suggestion_shown,
                )
            )
        releasing.chitchat_clips += sorted(
            n for n, rows in by_clip.items() if n is not None and rows[0].chitchat
        )
        for number, clip in releasing.selected.items():
            rows = by_clip[number]
            if not rows:
                releasing.left_out["clips", "no summary label"] += 1
            elif rows[0].chitchat and not releasing.keep_chitchat:
                releasing.left_out["clips", "chit-chat"] += 1
            else:
                yield SummaryRow(
                    recording=releasing.recording,
                    clip=number,
                    start=clip.start,
                    end=clip.end,
                    language=releasing.language,
                    utterances=clip.utterances,
                    reference=rows[0],
                    labels=rows,
                )
