"""Segments and keyphrases for transcripts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from annotation.releases.format import released_utterances
from corpus.transcript import ChaptersAnnotation, ParagraphsAnnotation, Transcript
from models_bench.keyphrase.baselines import USUAL_WORDS, cut_evenly
from models_bench.keyphrase.passages import Passage, whole_recording
from models_bench.keyphrase.recordings import Recording
from models_bench.keyphrase.systems import load_extractor, load_segmenter
from models_bench.predictions import KeyphrasePrediction, SegmentPrediction
from models_bench.run_folder import Level
from workspace.progress import Progress
from workspace.wording import counted

ANNOTATIONS = {"paragraphs": ParagraphsAnnotation, "chapters": ChaptersAnnotation}


def predict_boundaries(
    system: str, transcripts: Sequence[Transcript], level: Level, progress: Progress
) -> Iterator[SegmentPrediction]:
    for transcript, firsts in zip(transcripts, _segment(system, transcripts, level, progress), strict=True):
        for first, last in _spans(firsts, len(transcript.utterances)):
            yield SegmentPrediction(recording=transcript.id, first=first, last=last)


def predict_keyphrases(
    system: str, transcripts: Sequence[Transcript], level: Level, segmenter: str | None, progress: Progress
) -> Iterator[KeyphrasePrediction]:
    """On a transcript's own segments if it has them, else on the segmenter's, else on even ones."""
    extract = load_extractor(system, level)
    bare = [transcript for transcript in transcripts if not _own_firsts(transcript, level)]
    if bare and segmenter is None:
        progress.log(
            f"Cutting {counted(len(bare), 'transcript')} into {level} of about {USUAL_WORDS[level]:,} words. "
            "To cut by topic, name a segmenter's run with --segmenter."
        )
    proposed = iter(_segment(segmenter or "even", bare, level, progress) if bare else [])
    passages = [
        passage
        for transcript in transcripts
        for passage in passages_of(transcript, _own_firsts(transcript, level) or next(proposed), level)
    ]
    for passage, phrases in zip(passages, extract(passages, progress), strict=True):
        yield KeyphrasePrediction(
            recording=passage.recording, first=passage.first, last=passage.last, keyphrases=phrases
        )


def _own_firsts(transcript: Transcript, level: Level) -> list[int]:
    """From its first label at that level, which a release would take as the reference."""
    for label in transcript.annotations:
        if isinstance(label, ParagraphsAnnotation | ChaptersAnnotation) and type(label) is ANNOTATIONS[level]:
            return [segment.first for segment in label.segments]
    return []


def _segment(
    system: str, transcripts: Sequence[Transcript], level: Level, progress: Progress
) -> list[list[int]]:
    return load_segmenter(system, level)([recording_of(each) for each in transcripts], progress)


def recording_of(transcript: Transcript) -> Recording:
    utterances = released_utterances(transcript.utterances)
    return Recording(id=transcript.id, language=transcript.language, utterances=utterances)


def passages_of(transcript: Transcript, firsts: list[int], level: Level) -> Iterator[Passage]:
    utterances = transcript.utterances
    whole = whole_recording(
        transcript.id, transcript.language, transcript.title, [u.text for u in utterances]
    )
    own_paragraphs = _own_firsts(transcript, "paragraphs")
    for first, last in _spans(firsts, len(utterances)):
        passage = whole.part(first, last)
        if level == "chapters":
            if own_paragraphs:
                starts = [first, *(start for start in own_paragraphs if first < start <= last)]
            else:
                counts = [utterance.word_count for utterance in utterances[first : last + 1]]
                starts = [first + start for start in cut_evenly(counts, USUAL_WORDS["paragraphs"])]
            passage.paragraphs = [passage.part(*span) for span in _spans(starts, last + 1)]
        yield passage


def _spans(firsts: list[int], end: int) -> list[tuple[int, int]]:
    return [(first, after - 1) for first, after in pairwise([*firsts, end])]
