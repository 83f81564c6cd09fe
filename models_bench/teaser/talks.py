"""What a system is shown of a recording when it writes a teaser. The description is never part of it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from annotation.releases.format import RecordingRow, read_table
from corpus.text.forms import Form, asr_like, clean, without_tags
from corpus.text.language import language
from corpus.transcript import Split, Transcript
from workspace.progress import Progress

LONGEST_SENTENCE = 60
"""In words. A recogniser's text may have no stops at all."""


class Talk(Struct, kw_only=True):
    id: str
    language: str
    title: str = ""
    group: str = ""
    utterances: list[str]
    recognised: list[str] = []
    """A recogniser's transcript, where the recording has one beside its reference."""

    @classmethod
    def of(cls, recording: RecordingRow | Transcript) -> "Talk":
        return cls(
            id=recording.id,
            language=recording.language,
            # A recording with no title is given its id as one.
            title="" if recording.title == recording.id else recording.title,
            group=recording.group,
            utterances=[utterance.text for utterance in recording.utterances],
            recognised=[utterance.text for utterance in recording.recognised],
        )

    def transcript_alone(self) -> "Talk":
        return replace(self, title="", group="")


Writer = Callable[[Sequence[Talk], Progress], list[str]]
"""Gives each talk's teaser."""


class Described(NamedTuple):
    talk: Talk
    description: str


def described_talks(release: Path, split: Split) -> Iterator[Described]:
    for row in read_table(release, "recordings", split, RecordingRow):
        description = without_tags(row.description).strip()
        if language(row.language).words(description):
            yield Described(Talk.of(row), description)


def in_form(talk: Talk, form: Form) -> Talk:
    """The talk as a model reads it, with a sentence for each utterance.

    Under `recognised`, a talk with one transcript only is taken to have got it from a recogniser.
    """
    spoken = language(talk.language)
    sentences = []
    for utterance in talk.recognised if form == "recognised" and talk.recognised else talk.utterances:
        for sentence in spoken.sentences(clean(utterance, spoken)):
            if form != "clean":
                sentence = asr_like(sentence, spoken) if form == "asr-like" else sentence.lower()
            words = sentence.split()
            sentences += [
                " ".join(words[at : at + LONGEST_SENTENCE]) for at in range(0, len(words), LONGEST_SENTENCE)
            ]
    title, group = clean(talk.title, spoken), clean(talk.group, spoken)
    return replace(talk, title=title, group=group, utterances=sentences, recognised=[])
