"""From decoded sound to a transcript, a few minutes at a time. What was heard once is not heard again."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Protocol

import msgspec
import numpy as np

from corpus.readers.draft import Draft, DraftUtterance, DraftWord
from corpus.readers.faults import Fault
from corpus.readers.finish import finish
from corpus.readers.names import id_and_media
from corpus.recognition import Silence
from corpus.text.language import language as language_of
from corpus.transcript import Transcript, Utterance, Word
from models_bench.speech.cutting import LONGEST_MS, PAPER, Fragment, by_reference, by_silence, measure
from models_bench.speech.recogniser import Heard, Recogniser, load_recogniser
from models_bench.speech.sound import Samples, Sound, Unheard, decoded, levelled
from workspace.errors import Refused
from workspace.progress import QUIET, Progress

WINDOWS_A_BATCH = 8
KEPT_PAUSE_MS = 2000
"""A window keeps shorter pauses, since they are what Whisper punctuates by."""
NO_SPEECH = "no speech was heard in it"

Window = list[Fragment]
"""Fragments that are heard as one clip, without the long silences between them."""


class Checkpoints(Protocol):
    def has(self, name: str) -> bool: ...
    def read(self, name: str) -> bytes: ...
    def write(self, name: str, content: bytes) -> None:
        """Whole or not at all."""


@dataclass
class Transcriber:
    recogniser: Recogniser
    progress: Progress = QUIET
    checkpoints: Checkpoints | None = None

    def by_silence(
        self, sound: Sound, id: str, language: str | None = None, silence: Silence = PAPER
    ) -> Transcript:
        """Its utterances are sentences. With no `language`, the recogniser detects it."""
        fragments = by_silence(measure(sound, self.progress), silence)
        windows = _packed(fragments) if self.recogniser.fixed_window else [[each] for each in fragments]
        heard = self._hear(sound, windows, language)
        drafts = [_draft(words) for words in heard.words if words]
        return self._finished(sound, id, heard.language, drafts, recut=True)

    def by_reference(
        self, sound: Sound, id: str, language: str | None, reference: Sequence[Utterance]
    ) -> Transcript:
        """One utterance for each of the reference's, with its times and speaker. Its text may be empty."""
        if 2 * sum(each.estimated for each in reference) > len(reference):
            raise Unheard("most times of its transcript are estimated, so cut it by silence")
        cuts = by_reference(measure(sound, self.progress), reference)
        heard = self._hear(sound, [[fragment] for its in cuts for fragment in its], language)
        waiting, drafts = iter(heard.words), []
        for utterance, its in zip(reference, cuts, strict=True):
            draft = _draft([word for words in islice(waiting, len(its)) for word in words])
            draft.start, draft.end = utterance.start_ms / 1000, utterance.end_ms / 1000
            draft.speaker, draft.estimated = utterance.speaker, utterance.estimated
            drafts.append(draft)
        return self._finished(sound, id, heard.language, drafts, recut=False)

    def _hear(self, sound: Sound, windows: list[Window], language: str | None) -> Heard:
        """The words of each window, timed from the start of the sound."""
        words: dict[int, list[Word]] = {}
        for batch in _batches(len(windows)):
            self.progress.advance("Transcribing", len(words), len(windows))
            heard = self._hear_once([_clip(sound, windows[at]) for at in batch], language)
            language = heard.language
            for at, its in zip(batch, heard.words, strict=True):
                words[at] = list(_placed(its, windows[at]))
        if not (language and any(words.values())):
            raise Unheard(NO_SPEECH)
        return Heard(language, [words[at] for at in range(len(windows))])

    def _hear_once(self, clips: list[Samples], language: str | None) -> Heard:
        """A checkpoint is named after all that decides it, so no other file or setting can take it."""
        if self.checkpoints is None:
            return self.recogniser.hear(clips, language)
        digest = hashlib.sha256(repr((self.recogniser.name, language, list(map(len, clips)))).encode())
        for clip in clips:
            digest.update(clip.tobytes())
        name = f"heard/{digest.hexdigest()}.json"
        if self.checkpoints.has(name):
            try:
                return msgspec.json.decode(self.checkpoints.read(name), type=Heard)
            except msgspec.DecodeError:
                self.progress.log("A checkpoint was damaged, so its part is heard again.")
        heard = self.recogniser.hear(clips, language)
        self.checkpoints.write(name, msgspec.json.encode(heard))
        return heard

    def _finished(
        self, sound: Sound, id: str, language: str, drafts: list[DraftUtterance], *, recut: bool
    ) -> Transcript:
        draft = Draft(
            id=id, duration=sound.duration_ms / 1000, transcribed_by=self.recogniser.name, utterances=drafts
        )
        try:
            return finish(draft, language_of(language), line=None, fragments=recut, recut=recut)
        except Fault as fault:
            raise Unheard(str(fault)) from None


def transcribe_file(path: Path, recogniser: str, language: str | None, progress: Progress) -> Transcript:
    code = language_of(language).code if language else None
    id = id_and_media(path.name.encode(errors="replace").decode(), language_of(code or "en"))[0]
    try:
        with decoded(path, progress) as sound:
            if sound.fault:
                progress.log(f"{path}: {sound.fault}")
            return Transcriber(load_recogniser(recogniser), progress).by_silence(sound, id, code)
    except Unheard as fault:
        raise Refused(f"{path}: {fault}.") from None


def _packed(fragments: Iterable[Fragment]) -> list[Window]:
    windows: list[Window] = []
    room_ms = 0
    for fragment in fragments:
        last = windows[-1][-1] if windows else None
        if (
            last
            and fragment.start_ms - last.end_ms < KEPT_PAUSE_MS
            and fragment.end_ms - last.end_ms <= room_ms
        ):
            windows[-1][-1] = Fragment(last.start_ms, fragment.end_ms)
            room_ms -= fragment.end_ms - last.end_ms
            continue
        if fragment.length_ms > room_ms:
            windows.append([])
            room_ms = LONGEST_MS
        windows[-1].append(fragment)
        room_ms -= fragment.length_ms
    return windows


def _batches(count: int) -> list[range]:
    """Each is spread over the recording, so that the first, which decides the language, is a fair sample."""
    batches = -(-count // WINDOWS_A_BATCH)
    return [range(first, count, batches) for first in range(batches)]


def _clip(sound: Sound, window: Window) -> Samples:
    return levelled(np.concatenate([sound.between(*fragment) for fragment in window]))


def _placed(words: list[Word], window: Window) -> Iterator[Word]:
    """A word stays inside the fragment that holds its middle. Bare punctuation is no speech."""
    if not any(letter.isalnum() for word in words for letter in word.text):
        return
    at, before_ms = 0, 0
    for word in words:
        while at + 1 < len(window) and word.start_ms + word.end_ms > 2 * (before_ms + window[at].length_ms):
            at, before_ms = at + 1, before_ms + window[at].length_ms
        first, last = window[at]
        start, end = (min(max(first + ms - before_ms, first), last) for ms in (word.start_ms, word.end_ms))
        yield Word(start, end, word.text)


def _draft(words: list[Word]) -> DraftUtterance:
    timed = [DraftWord(w.text.strip(), w.start_ms / 1000, w.end_ms / 1000) for w in words if w.text.strip()]
    return DraftUtterance(
        start=timed[0].start if timed else None,
        end=timed[-1].end if timed else None,
        text="".join(word.text for word in words).strip(),
        words=timed,
    )
