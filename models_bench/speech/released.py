"""A release's recordings as speech: those with sound, and a transcript that no model wrote."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from annotation.releases.format import RecordingRow, listing_of, read_manifest, read_table
from corpus.recognition import Cutting, Silence
from corpus.transcript import Split, Utterance
from workspace.errors import Refused
from workspace.progress import QUIET, Progress

if TYPE_CHECKING:
    from models_bench.speech.sound import Sound
    from models_bench.speech.transcription import Transcriber

NEEDS = "recordings with their media and a transcript that no model wrote"


def spoken_recordings(release: Path, split: Split) -> Iterator[RecordingRow]:
    for row in read_table(release, "recordings", split, RecordingRow):
        if row.media and not row.transcribed_by:
            yield row


@contextmanager
def sound_of(release: Path, row: RecordingRow, progress: Progress = QUIET) -> Iterator["Sound"]:
    """Only a file that the manifest lists is opened, after checking it against the manifest."""
    from models_bench.speech.sound import decoded

    path, listed = release / row.media, read_manifest(release).files.get(row.media)
    if not (listed and path.resolve().is_relative_to(release.resolve()) and path.is_file()):
        raise Refused(f"{release} has no {row.media}.")
    if listing_of(path).sha256 != listed.sha256:
        raise Refused(f"{path} was changed after the release was made.")
    with decoded(path, progress) as sound:
        yield sound


def recognise(
    transcriber: "Transcriber", release: Path, row: RecordingRow, cutting: Cutting, silence: Silence
) -> list[Utterance]:
    """Nothing, with a line in the log, for a recording that cannot be heard."""
    from models_bench.speech.sound import Unheard

    try:
        with sound_of(release, row, transcriber.progress) as sound:
            if cutting == "silence":
                return transcriber.by_silence(sound, row.id, row.language, silence).utterances
            times = [
                Utterance(u.index, round(u.start * 1000), round(u.end * 1000), "", 0, estimated=u.estimated)
                for u in row.utterances
            ]
            return transcriber.by_reference(sound, row.id, row.language, times).utterances
    except Unheard as fault:
        transcriber.progress.log(f"{row.id}: {fault}.")
        return []
