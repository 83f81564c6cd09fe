import argparse
import hashlib
import os
from collections import Counter
from pathlib import Path

from django.conf import settings

from annotation.project_settings import language_code
from corpus.readers import bundle_line, read_file
from corpus.readers.names import id_and_media
from corpus.recognition import DEFAULT_RECOGNISER, RECOGNISERS, Silence, require_recognisers
from corpus.text.language import language
from corpus.transcript import Transcript
from workspace.command import EarmarkCommand
from workspace.errors import Refused
from workspace.files import StoredFolder
from workspace.shapes import parse


class Command(EarmarkCommand):
    help = "Print the speech in audio or video as a recording bundle. Run it again to resume."
    example = "earmark transcribe talk.mp4 > talk.jsonl"
    needs_database = False
    reports = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("media", nargs="+", type=Path, metavar="MEDIA", help="audio or video files")
        parser.add_argument(
            "--model",
            default=DEFAULT_RECOGNISER,
            help=f"{', '.join(RECOGNISERS)}, a hub name, a model's folder or a run's (%(default)s)",
        )
        parser.add_argument("--language", metavar="CODE", help="what is spoken (default: detect it)")
        add_silence_arguments(parser)
        parser.add_argument(
            "--reference",
            type=Path,
            metavar="FILE",
            help="a transcript in any format, to cut by its times instead",
        )

    def run(self, options: argparse.Namespace) -> None:
        spoken = language_code(options.language) if options.language else None
        silence = silence_of(options)
        ids = _ids(options.media, spoken or "en")
        references = _references(options.reference, ids, spoken or "en") if options.reference else {}
        require_recognisers()
        from models_bench.speech.recogniser import load_recogniser
        from models_bench.speech.sound import Unheard, decoded
        from models_bench.speech.transcription import Transcriber

        checkpoints, faults = _checkpoints(options.media), []
        transcriber = Transcriber(load_recogniser(options.model), self.progress, checkpoints)
        for path, id in ids.items():
            try:
                with decoded(path, self.progress, checkpoints.path) as sound:
                    if reference := references.get(path):
                        transcript = transcriber.by_reference(sound, id, spoken, reference.utterances)
                    else:
                        transcript = transcriber.by_silence(sound, id, spoken, silence)
            except Unheard as fault:
                faults.append(f"{path}: {fault}.")
                continue
            if sound.fault:
                self.progress.log(f"{path}: {sound.fault}")
            transcript.media = _name(path)
            self._print(bundle_line(transcript))
        checkpoints.remove()
        if faults:
            raise Refused("\n".join(faults))

    def _print(self, line: bytes) -> None:
        self.progress.close()
        # A bundle is UTF-8 whatever the terminal's encoding is.
        if hasattr(self.stdout, "buffer"):
            self.stdout.buffer.write(line)
        else:
            self.stdout.write(line.decode())
        self.stdout.flush()


def add_silence_arguments(parser: argparse.ArgumentParser) -> None:
    usual = Silence()
    parser.add_argument(
        "--silence-dbfs",
        type=float,
        default=usual.dbfs,
        metavar="DB",
        help=f"cut where the sound is this quiet and has no voice (default: {usual.dbfs:g})",
    )
    parser.add_argument(
        "--silence-seconds",
        type=float,
        default=usual.seconds,
        metavar="S",
        help=f"for this long (default: {usual.seconds:g})",
    )


def silence_of(options: argparse.Namespace) -> Silence:
    return parse({"dbfs": options.silence_dbfs, "seconds": options.silence_seconds}, Silence)


def _name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def _ids(paths: list[Path], code: str) -> dict[Path, str]:
    for path in paths:
        if not path.is_file():
            raise Refused(
                f"{path} is a folder; name its files." if path.is_dir() else f"There is no file {path}."
            )
    ids = {path: id_and_media(_name(path), language(code))[0] for path in paths}
    id, count = Counter(ids.values()).most_common(1)[0]
    if count > 1:
        raise Refused(f"{count} of these files would have the id {id}; rename them, or give one at a time.")
    return ids


def _references(file: Path, ids: dict[Path, str], code: str) -> dict[Path, Transcript]:
    transcripts = list(read_file(file, language=code))
    if len(transcripts) == len(ids) == 1:
        return dict.fromkeys(ids, transcripts[0])
    named = {each.id: each for each in transcripts} | {Path(each.media).name: each for each in transcripts}
    for path, id in ids.items():
        if path.name not in named and id not in named:
            raise Refused(f"{file} has no recording with the id {id} or the media {path.name}.")
    return {path: named.get(path.name) or named[id] for path, id in ids.items()}


def _checkpoints(paths: list[Path]) -> StoredFolder:
    key = hashlib.sha256(b"\0".join(os.fsencode(path.resolve()) for path in paths)).hexdigest()[:16]
    folder = Path(settings.EARMARK_HOME, "transcribing", key)
    folder.mkdir(parents=True, exist_ok=True)
    return StoredFolder(folder)
