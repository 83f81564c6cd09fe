"""What is said in a recording, scored against its transcript."""

from corpus.text.language import language
from models_bench.predictions import TranscriptPrediction
from models_bench.speech.scoring import STORED, TranscriptScorer, TranscriptScores
from models_bench.tasks.task import Asked, Definition, Report, Scoring, Table, percent
from workspace.errors import Refused
from workspace.wording import counted


def predict(asked: Asked) -> list[TranscriptPrediction]:
    if asked.system == STORED:
        raise Refused(f"{STORED} copies what a release holds, so it can be scored but cannot predict.")
    heard = asked.heard_by(asked.system)
    return [TranscriptPrediction(heard.id, language(heard.language).join(u.text for u in heard.utterances))]


def describe(scores: TranscriptScores) -> Report:
    errors = (scores.wer, scores.cer, scores.substituted, scores.deleted, scores.inserted)
    rows = list(zip(("WER", "CER", "Substituted", "Deleted", "Inserted"), map(percent, errors), strict=True))
    scored = f"{counted(scores.words, 'word')} in {counted(scores.recordings, 'recording')}"
    return scored, [Table(("", "Errors"), rows)]


TASK = Definition(
    predict,
    Scoring(
        scorer=TranscriptScorer,
        scores=TranscriptScores,
        describe=describe,
        template="speech/scores.html",
        row_fields=("transcript",),
        errors="aligned",
    ),
)
