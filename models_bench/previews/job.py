"""Writes a chosen run's previews. While a recording is live it stays, so that its model is loaded once."""

from collections.abc import Iterator
from time import monotonic, sleep

from annotation.models import PredictedChapters, PredictedExtract, Previewer, PreviewPart
from annotation.previews.previewers import clips_to_preview, follows_live, recordings_to_chapter, stand_down
from corpus.recordings import decode_utterances, utterances_of
from corpus.transcript import Segment, Transcript
from models_bench.keyphrase.prediction import predict_keyphrases
from models_bench.models import Run
from models_bench.previews.choice import usable_runs
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip
from models_bench.summarize.systems import load_summarizer
from models_bench.systems import Board
from workspace.database import atomic_in_turn
from workspace.errors import Conflict
from workspace.models import Job
from workspace.progress import QUIET, Progress
from workspace.shapes import plain

POLL_SECONDS = 0.2
# A feed that died must not hold a worker for ever.
CLIPS_OF_PATIENCE = 3
# A clip that closes waits for at most this many older ones.
CLIPS_AT_ONCE = 4
RECORDINGS_AT_ONCE = 20
MOST_KEYPHRASES = 3


def previews_job(job: Job, progress: Progress) -> dict[str, int]:
    previewer = Previewer.objects.filter(job=job).first()
    if previewer is None:
        return {}
    runs = usable_runs(job.project)
    run = next((each for each in runs if each.pk == previewer.run), None)
    if run is None:
        raise Conflict(
            f"{previewer.name} was trained on a release that has been withdrawn. Choose another run."
        )
    if previewer.part == PreviewPart.EXTRACTS:
        return {"clips": _write_extracts(previewer, run, progress)}
    segmenter = next((each for each in runs if each.board == Board("boundaries", "chapters")), None)
    return {"recordings": _write_chapters(previewer, run, segmenter, progress)}


def _write_extracts(previewer: Previewer, run: Run, progress: Progress) -> int:
    project, waiting = previewer.project, clips_to_preview(previewer)
    languages = set(project.recordings.values_list("language", flat=True))
    summarize = load_summarizer(str(run.folder), languages, progress)
    done = 0
    for ids, left in _batches(previewer, progress):
        progress.advance("Summarizing", done, done + left)
        extracts = {}
        for clip in waiting.filter(pk__in=ids).select_related("recording"):
            key, spoken = clip.recording.key, clip.recording.language
            said = decode_utterances(clip.utterances)
            ranking = summarize(
                Clip(recording=key, number=clip.number, language=spoken, utterances=list(said))
            )
            extracts[clip.pk] = sorted(ranking[:EXTRACT_LENGTH])
        with atomic_in_turn():
            _require_chosen(previewer)
            # A clip may have been erased or cut afresh meanwhile.
            PredictedExtract.objects.bulk_create(
                PredictedExtract(previewer=previewer, clip_id=clip, extract=extracts[clip])
                for clip in waiting.filter(pk__in=extracts).values_list("id", flat=True)
            )
        done += len(extracts)
    return done


def _batches(previewer: Previewer, progress: Progress) -> Iterator[tuple[list[int], int]]:
    """The ids of clips to do next, and how many are left. New clips go before the backlog."""
    waiting = clips_to_preview(previewer).order_by("id").values_list("id", flat=True)
    patience = CLIPS_OF_PATIENCE * previewer.project.clip_seconds
    backlog: list[int] = []
    seen, busy_at = 0, monotonic()
    while True:
        backlog += waiting.filter(pk__gt=seen)
        if backlog:
            seen = max(seen, backlog[-1])
            yield backlog[-CLIPS_AT_ONCE:], len(backlog)
            del backlog[-CLIPS_AT_ONCE:]
            busy_at = monotonic()
        elif follows_live(previewer) and monotonic() - busy_at < patience:
            progress.advance("Waiting for a live clip to close", 1, 1)
            sleep(POLL_SECONDS)
        elif stand_down(previewer):
            return
        else:
            seen = 0


def _write_chapters(previewer: Previewer, run: Run, segmenter: Run | None, progress: Progress) -> int:
    progress.log(
        f"Chapters are cut {f'by {segmenter.name}' if segmenter else 'evenly: there is no segmenter'}."
    )
    system, cutter, done = str(run.folder), str(segmenter.folder) if segmenter else None, 0
    while not stand_down(previewer):
        waiting = recordings_to_chapter(previewer)
        progress.advance("Finding chapters", done, done + waiting.count())
        recordings = {each.key: each for each in waiting.order_by("-id")[:RECORDINGS_AT_ONCE]}
        transcripts = [
            Transcript(
                id=key,
                title=each.title,
                language=each.language,
                duration_ms=each.duration_ms,
                utterances=spoken,
            )
            for key, each in recordings.items()
            if (spoken := utterances_of(each))
        ]
        segments: dict[str, list[Segment]] = {key: [] for key in recordings}
        for row in predict_keyphrases(system, transcripts, "chapters", cutter, QUIET):
            segments[row.recording].append(Segment(row.first, tuple(row.keyphrases[:MOST_KEYPHRASES])))
        with atomic_in_turn():
            _require_chosen(previewer)
            for key in waiting.filter(key__in=recordings).values_list("key", flat=True):
                found = {
                    "previewer": previewer,
                    "digest": recordings[key].digest,
                    "segments": plain(segments[key]),
                }
                PredictedChapters.objects.update_or_create(recording=recordings[key], defaults=found)
        done += len(recordings)
    return done


def _require_chosen(previewer: Previewer) -> None:
    if not Previewer.objects.filter(pk=previewer.pk).exists():
        raise Conflict("Another run has been chosen.")
