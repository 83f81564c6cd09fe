"""Speech recognition as jobs: for uploaded media with no transcript, and beside a recording's own."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from msgspec import Meta, Struct

from annotation.ingest.report import IngestReport
from annotation.ingest.sources import Source
from annotation.ingest.uploads import ingest_job, ingest_upload
from corpus.media import open_media
from corpus.models import Recording
from corpus.recognition import DEFAULT_RECOGNISER, Cutting, RecogniserName, Silence, require_recognisers
from corpus.recordings import keep_recognised, recognised_of, recognised_row, utterances_of
from corpus.text.language import language
from corpus.transcript import Transcript, Utterance
from models_bench.metrics.word_errors import Passage, align, character_error_rate, word_error_rate
from models_bench.models import Run, standing_runs
from workspace.errors import NotFound, Refused
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, Project, User
from workspace.progress import Part, Progress
from workspace.shapes import Id
from workspace.wording import counted

if TYPE_CHECKING:
    from models_bench.speech.transcription import Transcriber


class Transcribing(Struct, forbid_unknown_fields=True):
    recogniser: RecogniserName | Id = DEFAULT_RECOGNISER
    """A name, or the id of one of the project's finished `wav2vec2` runs."""
    silence: Silence = Silence()


class Recognising(Transcribing):
    cutting: Cutting = "silence"
    recordings: Annotated[list[Id], Meta(min_length=1, max_length=10_000)] | None = None
    """Left out, every recording that has a media file."""


class Recognitions(Struct):
    recognised: int
    failed: int
    """The job's log says why."""


class Recognition(Struct):
    recognised_by: str
    utterances: list[Utterance]
    word_error_rate: float | None
    """Against the recording's own transcript. Null where that has no words."""
    character_error_rate: float | None
    passages: list[Passage]


def tuned_recognisers(project: Project) -> QuerySet[Run]:
    return standing_runs(project).filter(model="wav2vec2")


def transcribe_upload(upload: Job, transcribing: Transcribing, by: User) -> Job:
    _check(upload.project, transcribing)
    return ingest_upload(upload, by, transcribing=transcribing)


def transcribe_job(job: Job, progress: Progress) -> IngestReport:
    from models_bench.speech.sound import decoded

    asked = msgspec.convert(job.arguments["transcribing"], Transcribing)
    transcriber = _transcriber(job, asked, progress)
    unstated = None if transcriber.recogniser.detects_language else job.project.language

    def hear(source: Source, id: str, spoken: str | None, part: Progress) -> tuple[Transcript, str]:
        transcriber.progress = part
        with decoded(source.path, part, Path(settings.EARMARK_HOME)) as sound:
            return transcriber.by_silence(sound, id, spoken or unstated, asked.silence), sound.fault

    return ingest_job(job, progress, hear)


def start_recognising(project: Project, asked: Recognising, by: User) -> Job:
    _check(project, asked)
    keys = dict(project.recordings.exclude(media="", media_path="").order_by("id").values_list("id", "key"))
    wanted = list(dict.fromkeys(asked.recordings or keys))
    if not wanted or set(wanted) - set(keys):
        raise Refused(
            "Only this project's recordings with a media file can be recognised.", field="recordings"
        )
    # Not its title, since the job outlives an erasure.
    what = keys[wanted[0]] if len(wanted) == 1 else counted(len(wanted), "recording")
    arguments = msgspec.structs.replace(asked, recordings=wanted)
    return submit_job(
        Job(project=project, started_by=by, name="recognise", title=f"Recognise {what}", arguments=arguments)
    )


def recognise_job(job: Job, progress: Progress) -> Recognitions:
    asked = msgspec.convert(job.arguments, Recognising)
    transcriber, ids, faults, files = (
        _transcriber(job, asked, progress),
        asked.recordings or [],
        [],
        job.files,
    )
    for number, id in enumerate(ids):
        recording = job.project.recordings.filter(pk=id).first()
        if recording and not files.has(f"done/{id}"):
            transcriber.progress = Part(progress, recording.key, number, len(ids))
            try:
                _recognise(recording, transcriber, asked)
                files.write(f"done/{id}", b"")
            except Refused as refusal:
                faults.append(f"{recording.key}: {str(refusal).removesuffix('.')}.")
                progress.log(faults[-1])
    if len(faults) == len(ids):
        raise Refused(faults[0])
    return Recognitions(len(ids) - len(faults), len(faults))


def recognition_of(recording: Recording) -> Recognition:
    by, heard = recognised_of(recording)
    if not heard:
        raise NotFound("This recording has no recognised transcript.")
    spoken = language(recording.language)
    reference = [each.text for each in utterances_of(recording)]
    passages = align(reference, [each.text for each in heard], spoken)
    return Recognition(by, heard, word_error_rate(passages), character_error_rate(passages), passages)


def _recognise(recording: Recording, transcriber: "Transcriber", asked: Recognising) -> None:
    from models_bench.speech.sound import decoded

    if not (media := open_media(recording)):
        raise Refused("its media file has gone")
    with media, decoded(media, transcriber.progress, Path(settings.EARMARK_HOME)) as sound:
        if asked.cutting == "reference":
            heard = transcriber.by_reference(
                sound, recording.key, recording.language, utterances_of(recording)
            )
        else:
            heard = transcriber.by_silence(sound, recording.key, recording.language, asked.silence)
    if sound.fault:
        transcriber.progress.log(f"{recording.key}: {sound.fault}")
    with transaction.atomic():
        # It may have been erased meanwhile.
        if Recording.objects.select_for_update().filter(pk=recording.pk).exists():
            keep_recognised(recording, recognised_row(recording, heard.transcribed_by, heard.utterances))


def _check(project: Project, asked: Transcribing) -> None:
    require_recognisers()
    if (
        isinstance(asked.recogniser, int)
        and not tuned_recognisers(project).filter(pk=asked.recogniser).exists()
    ):
        raise Refused("That is not one of this project's finished wav2vec2 runs.", field="recogniser")


def _transcriber(job: Job, asked: Transcribing, progress: Progress) -> "Transcriber":
    from models_bench.speech.recogniser import load_recogniser
    from models_bench.speech.transcription import Transcriber

    progress.advance("Loading the recogniser, which is downloaded on first use", 0, 1)
    if isinstance(asked.recogniser, str):
        return Transcriber(load_recogniser(asked.recogniser), progress, job.files)
    run = tuned_recognisers(job.project).get(pk=asked.recogniser)
    return Transcriber(load_recogniser(str(run.folder)), progress, job.files)
