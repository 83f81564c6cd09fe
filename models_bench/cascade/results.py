"""What the study finds, and the paper's Tables 3 to 6 as views of it."""

from typing import Literal

from msgspec import Struct

from annotation.agreement.estimate import Estimate
from corpus.recognition import Cutting
from corpus.text.forms import FORMS, Form

PRETRAINED, TUNED = "wav2vec2", "wav2vec2, fine-tuned"
Training = Literal["untuned"] | Form
TRAININGS: tuple[Training, ...] = ("untuned", *FORMS)
CUTTINGS: tuple[Cutting, ...] = ("reference", "silence")
ROUGE = ["ROUGE-1", "ROUGE-2", "ROUGE-L"]
TRAINING_TITLES = {
    "untuned": "No fine-tuning",
    "clean": "Clean text",
    "asr-like": "ASR-like text",
    "recognised": "Recognised text",
}


class Hearing(Struct, frozen=True):
    recogniser: str
    cutting: Cutting


class HearingScores(Struct):
    hearing: Hearing
    wer: Estimate
    cer: Estimate


class WritingScores(Struct):
    training: Training
    """The form of text that the teaser model was tuned on."""
    hearing: Hearing | None
    """How its input was made. Null for the reference transcript."""
    rouge1: Estimate
    rouge2: Estimate
    rougeL: Estimate  # noqa: N815


class StudyRow(Struct):
    names: list[str]
    figures: list[Estimate]


class StudyTable(Struct):
    title: str
    note: str
    names: list[str]
    figures: list[str]
    rows: list[StudyRow]


class Cascade(Struct):
    talks: int
    """Of the test split."""
    hearings: list[HearingScores]
    writings: list[WritingScores]
    wer_change: Estimate
    """What fine-tuning did to WER, cut by the reference's times, with a paired interval."""

    def tables(self) -> list[StudyTable]:
        rouge = {(w.training, w.hearing): [w.rouge1, w.rouge2, w.rougeL] for w in self.writings}
        recognisers = dict.fromkeys(each.hearing.recogniser for each in self.hearings)
        by_times, by_silence = Hearing(TUNED, "reference"), Hearing(TUNED, "silence")
        inputs = [None, *(each.hearing for each in self.hearings)]
        return [
            StudyTable(
                "Table 3: the text that the teaser model is tuned on",
                "It is tested on what the fine-tuned recogniser heard, cut by the reference's times.",
                ["Tuned on"],
                ROUGE,
                [StudyRow([TRAINING_TITLES[each]], rouge[each, by_times]) for each in TRAININGS],
            ),
            StudyTable(
                "Table 4: the recognisers",
                "Lower is better. The paper gives the rows cut by the reference's times.",
                ["Input"],
                ["WER", "CER"],
                [StudyRow([_title(each.hearing)], [each.wer, each.cer]) for each in self.hearings],
            ),
            StudyTable(
                "Table 5: tuning each half of the cascade",
                "Cut by silence.",
                ["Recogniser", "Teaser model"],
                ROUGE,
                [
                    StudyRow([name, TRAINING_TITLES[training]], rouge[training, Hearing(name, "silence")])
                    for name in recognisers
                    for training in (TRAININGS[0], TRAININGS[-1])
                ],
            ),
            StudyTable(
                "Table 6: the input at test time",
                "The teaser model is the one tuned on recognised text.",
                ["Input"],
                ROUGE,
                [
                    StudyRow([_title(each)], rouge["recognised", each])
                    for each in (None, by_times, by_silence)
                ],
            ),
            StudyTable(
                "Every pairing, by ROUGE-1",
                "Each input against each text that the teaser model is tuned on.",
                ["Input"],
                [TRAINING_TITLES[each] for each in TRAININGS],
                [StudyRow([_title(its)], [rouge[each, its][0] for each in TRAININGS]) for its in inputs],
            ),
        ]


def _title(hearing: Hearing | None) -> str:
    return f"{hearing.recogniser}, cut by {hearing.cutting}" if hearing else "The reference transcript"
