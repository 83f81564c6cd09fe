"""Asks a pretrained model to sum up each passage."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

from models_bench.hierarchy.settings import Settings
from models_bench.pretrained import load_generator
from models_bench.seq2seq.model import Seq2Seq
from workspace.progress import Progress

PROMPT = "Dialogue:\n{}\n\nWhat is a summary of this dialogue?"
# Flan-T5 echoes a "Speaker A", turns a "Developer" into a dentist, and reports on someone with a first name.
STAND_INS = ("Anna", "Maria", "Laura", "Helen", "Julia", "Sarah", "Nina", "Emma")
GENDERED = ("he", "him", "his", "himself", "she", "her", "hers", "herself")
HAS_GENDERED = re.compile(rf"\b(?:{'|'.join(GENDERED)})\b", re.IGNORECASE)


class Passage(NamedTuple):
    text: str
    speaker: str = ""
    """What to call whoever said it. Empty for summaries that were joined."""
    mentioned: tuple[str, ...] = ()
    """The speakers whom the text names."""

    def unnamed(self, summary: str) -> str:
        """The summary without the names of the passage's speakers."""
        return _renamed(summary, dict.fromkeys(filter(None, (self.speaker, *self.mentioned)), ""))

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


Summarize = Callable[[Sequence[Passage], Progress], list[str]]


def called(speaker: str) -> str:
    """What a summary calls a transcript's speaker."""
    is_a_code = len(speaker) == 1 or (any(map(str.isdigit, speaker)) and "speaker" not in speaker.lower())
    return f"Speaker {speaker}" if is_a_code else speaker or "The speaker"


class Summarizer:
    def __init__(self, settings: Settings) -> None:
        pretrained = load_generator(settings.summarizer)
        self._model, self._instructed = Seq2Seq(pretrained, settings).ready(), settings.instructed
        forms = [f" {form}" for word in GENDERED for form in (word, word.capitalize())]
        tokens = pretrained.tokenizer(forms, add_special_tokens=False)["input_ids"]
        self._gendered = [ids[0] for ids in tokens if len(ids) == 1]

    def __call__(self, passages: Sequence[Passage], progress: Progress) -> list[str]:
        """A name must not give a speaker a gender, so only a passage that has "he" or "she" may get them."""
        head = self._model.network.get_output_embeddings()
        summaries: dict[Passage, str] = {}
        for gendered in (False, True):
            these = [
                each for each in dict.fromkeys(passages) if bool(HAS_GENDERED.search(each.text)) == gendered
            ]
            with nullcontext() if gendered else head.register_forward_hook(self._bar_gendered):
                written = self._model.write_texts(list(map(self._prompt, these)), progress, what="passages")
            summaries |= dict(zip(these, written, strict=True))
        return [
            _as_called(summaries[each], each) if self._instructed else summaries[each] for each in passages
        ]

    def _bar_gendered(self, head: Any, states: Any, logits: Any) -> None:
        logits[..., self._gendered] = -float("inf")

    def _prompt(self, passage: Passage) -> str:
        if not self._instructed:
            return passage.text
        return PROMPT.format(_renamed(str(passage), _stand_ins(passage)))


def _stand_ins(passage: Passage) -> dict[str, str]:
    text = str(passage)
    free = (name for name in STAND_INS if name.lower() not in text.lower())
    speakers = dict.fromkeys(filter(None, (passage.speaker, *passage.mentioned)))
    return dict(zip(speakers, free, strict=False))


def _renamed(text: str, names: dict[str, str]) -> str:
    return any_of(names).sub(lambda found: names[found[1]], text) if names else text


def any_of(names: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, sorted(names, reverse=True)))})(?!\w)")


def _as_called(summary: str, passage: Passage) -> str:
    summary = _renamed(summary, {name: speaker for speaker, name in _stand_ins(passage).items()})
    if who := passage.speaker:
        summary = summary.removeprefix(f"{who}: ").replace(f"{who} and {who}", f"{who} and the others")
    return re.sub(r"(?<=[\w,] )The speaker\b", "the speaker", summary)
