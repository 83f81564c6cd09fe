"""A run's codes with their utterances. The text is read from the recordings, so it goes when they do."""

import msgspec
from msgspec import Struct

from corpus.models import Recording
from corpus.recordings import utterances_of
from models_bench.models import Run
from models_bench.summarize.vqvae.codebook import CODEBOOK, Codebook, ExploredClip, ProminentCode
from workspace.errors import Conflict, NotFound
from workspace.models import JobStatus

MODEL = "vqvae"


class ClipName(Struct):
    id: int
    """Its place among the clips that the run explored."""
    recording: int
    title: str
    number: int


class Codes(Struct):
    usage: list[int]
    """How many positions take each code, in a sample of the training utterances."""
    live: int
    perplexity: float
    """The number of codes that would carry as much if they were used evenly."""
    prominent: int
    warning: str | None
    """Set when the codebook has collapsed."""
    clips: list[ClipName]
    """Without those whose recording has been erased or replaced."""


class CodedUtterance(Struct):
    index: int
    start_ms: int
    speaker: str
    text: str
    score: int | None
    """Null where it is too short to pick."""
    picked: bool
    in_reference: bool


class CodedClip(Struct):
    clip: ClipName
    language: str
    codes: list[ProminentCode]
    """The commonest first."""
    utterances: list[CodedUtterance]


def require_codes(run: Run) -> None:
    if run.model != MODEL:
        raise Conflict(f"Only a {MODEL} run has codes.")
    if run.job.status != JobStatus.SUCCEEDED:
        raise Conflict(f"{run.name} has not finished.")


class Explorer:
    def __init__(self, run: Run) -> None:
        require_codes(run)
        self._codebook = msgspec.json.decode(run.files.read(CODEBOOK), type=Codebook)
        recordings = Recording.objects.filter(
            project=run.project_id, key__in={clip.recording for clip in self._codebook.clips}
        )
        held = {(each.key, each.fingerprint): each for each in recordings.defer("description")}
        self._clips: dict[int, tuple[ExploredClip, Recording]] = {
            id: (clip, held[clip.recording, clip.fingerprint])
            for id, clip in enumerate(self._codebook.clips, start=1)
            if (clip.recording, clip.fingerprint) in held
        }

    def codes(self) -> Codes:
        book = self._codebook
        clips = sorted(
            map(self._name, self._clips), key=lambda clip: (clip.title, clip.recording, clip.number)
        )
        return Codes(book.usage, book.live, book.perplexity, book.prominent, book.collapse_warning, clips)

    def clip(self, id: int) -> CodedClip | None:
        """None where the recording has the same words, but is now cut into other utterances."""
        if id not in self._clips:
            raise NotFound("There is no such clip.")
        clip, recording = self._clips[id]
        spoken = [each for each in utterances_of(recording) if each.index in clip.word_counts]
        if {each.index: each.word_count for each in spoken} != clip.word_counts:
            return None
        utterances = [
            CodedUtterance(
                each.index,
                each.start_ms,
                each.speaker,
                each.text,
                clip.scores.get(each.index),
                picked=each.index in clip.extract,
                in_reference=each.index in clip.reference,
            )
            for each in spoken
        ]
        return CodedClip(self._name(id), recording.language, clip.codes, utterances)

    def _name(self, id: int) -> ClipName:
        clip, recording = self._clips[id]
        return ClipName(id, recording.pk, recording.title, clip.number)
