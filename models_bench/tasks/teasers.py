"""A teaser for each recording, scored against its description."""

from models_bench.predictions import TeaserPrediction
from models_bench.tasks.task import Asked, Definition, Report, Scoring, Table, percent
from models_bench.teaser.scoring import TeaserScorer, TeaserScores, load_writer
from models_bench.teaser.talks import Talk
from workspace.wording import counted


def predict(asked: Asked) -> list[TeaserPrediction]:
    talks = [Talk.of(transcript) for transcript in asked.transcripts()]
    if asked.transcript_alone:
        talks = [talk.transcript_alone() for talk in talks]
    teasers = load_writer(asked.system)(talks, asked.progress)
    return [TeaserPrediction(talk.id, teaser) for talk, teaser in zip(talks, teasers, strict=True)]


def describe(scores: TeaserScores) -> Report:
    rows = [
        (f"ROUGE-{order}", *(percent(getattr(each, f"rouge{order}")) for each in (scores, scores.stemmed)))
        for order in "12L"
    ]
    return counted(scores.recordings, "recording"), [
        Table(("", "Unstemmed", "Stemmed"), rows),
        "",
        f"A teaser has {scores.words.value:.0f} words, and a description {scores.reference_words:.0f}.",
    ]


TASK = Definition(
    predict,
    Scoring(
        scorer=TeaserScorer,
        scores=TeaserScores,
        describe=describe,
        template="parts/teaser_scores.html",
        row_fields=("text",),
        errors="wording",
    ),
)
