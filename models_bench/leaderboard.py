"""Scoring as a job, the leaderboards that it fills, and what their entries got right and wrong."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Literal

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from msgspec import Struct

from annotation.models import Release
from annotation.releases.format import read_manifest, row_counts
from annotation.releases.stored import require_ready
from corpus.recordings import utterances_of
from corpus.transcript import Utterance
from models_bench.compare import Comparison, Side, paired, require_one_board
from models_bench.metrics.means import Figure
from models_bench.models import Entry, Origin, Run, ScoredItem
from models_bench.registry import BASELINE_NAMES, BASELINES, Task, is_baseline
from models_bench.run_folder import Level
from models_bench.score import BOARDS, SCORINGS, evaluate, scorer_for
from models_bench.scorer import Mark, Result
from models_bench.systems import Board, board_of
from workspace.errors import Refused
from workspace.jobs.lifecycle import submit_job
from workspace.jobs.uploads import keep_uploads, kept_upload
from workspace.models import Job, User
from workspace.progress import Progress
from workspace.shapes import plain


class Example(Struct, kw_only=True):
    recording: int
    title: str
    language: str
    first: int
    last: int
    start_ms: int
    figure: float
    """The task's headline figure for this alone, such as F1 at 5 utterances."""
    utterances: list[Utterance]
    """Empty where they would be the whole recording."""
    reference: list[Mark]
    predicted: list[Mark]


def start_scoring(
    release: Release,
    by: User | None,
    *,
    run: Run | None = None,
    upload: "UploadedFile[bytes] | None" = None,
    level: Level | None = None,
    baseline: str | None = None,
) -> Job:
    """Scores the run or the uploaded predictions, and any baseline that a leaderboard lacks.

    A baseline that is scored only on request must be named.
    """
    require_ready(release)
    job = Job(project=release.project, started_by=by, name="score", arguments={"release": release.pk})
    what = baseline or "the baselines"
    if baseline:
        if not is_baseline(baseline):
            raise Refused(f"Choose a baseline from {', '.join(BASELINE_NAMES)}.", field="baseline")
        job.arguments["baseline"] = baseline
    if run:
        job.arguments["run"], what = run.pk, run.name
    elif upload:
        what = keep_uploads(job, [upload])[0]
        job.arguments |= {"upload": what, "level": level}
    job.title = f"Score {what} on release {release.number}"
    return submit_job(job)


def score_job(job: Job, progress: Progress) -> dict[str, int]:
    release = job.project.releases.get(pk=job.arguments["release"])
    scorer = cache(partial(scorer_for, release=release.folder))

    def enter(board: Board, origin: Origin, key: object, name: str, system: str) -> None:
        entry = Entry(task=board.task, table=board.table, origin=origin, key=str(key), name=name[:200])
        if not _entered(release, entry) and (origin != Origin.BASELINE or scorer(board).recordings):
            _store(release, entry, evaluate(system, scorer(board), progress))
            progress.log(f"Scored {name} on {board}.")

    rows = row_counts(read_manifest(release.folder))
    for board in BOARDS:
        for name, baseline in BASELINES.get(board.task, {}).items():
            if rows[board.source]["test"] and (
                not baseline.on_request or name == job.arguments.get("baseline")
            ):
                enter(board, Origin.BASELINE, name, name, name)
        scorer.cache_clear()
    if "run" in job.arguments:
        run = job.project.runs.get(pk=job.arguments["run"])
        if run.board not in BOARDS:
            return {"release": release.pk}
        origin, key, name, system = Origin.RUN, run.pk, run.name, str(run.folder)
    elif "upload" in job.arguments:
        origin, key, name, system = Origin.UPLOAD, job.pk, job.arguments["upload"], str(kept_upload(job, 0))
    else:
        return {"release": release.pk}
    try:
        enter(board_of(system, job.arguments.get("level")), origin, key, name, system)
    except Refused as refusal:
        # The message may name a path in the data folder, which means nothing to the reader.
        raise Refused(str(refusal).replace(system, name)) from None
    return {"release": release.pk}


def _entered(release: Release, entry: Entry) -> bool:
    return release.entries.filter(
        task=entry.task, table=entry.table, origin=entry.origin, key=entry.key
    ).exists()


@transaction.atomic
def _store(release: Release, entry: Entry, result: Result) -> None:
    # Locking the release makes a second job wait here, and then find the entry.
    if _entered(Release.objects.select_for_update().only("id").get(pk=release.pk), entry):
        return
    scorer = SCORINGS[entry.board.task].scorer
    # An abstractive summarizer lacks the headline figure, and so comes last.
    headline = result.figures.get(scorer.headline, Figure(None)).value or 0.0
    entry.project, entry.release = release.project, release
    entry.merit = -headline if scorer.lower_is_better else headline
    entry.scores = plain(result.scores) | {"system": entry.name}
    # As pairs, since PostgreSQL does not keep the order of an object's keys.
    entry.figures = plain(list(result.figures.items()))
    entry.save()
    ids = dict(release.project.recordings.values_list("key", "id"))
    items = (
        ScoredItem(entry=entry, recording_id=ids[each.pop("recording")], **each)
        for each in plain(result.outcomes)
        if each["recording"] in ids
    )
    ScoredItem.objects.bulk_create(items, batch_size=500)


def leaderboard(release: Release, task: Task | None = None, table: str | None = None) -> QuerySet[Entry]:
    """Best first within each task and table."""
    wanted = {"task": task, "table": table}
    return release.entries.defer("figures").filter(**{name: is_ for name, is_ in wanted.items() if is_})


def compare_entries(entry: Entry, against: Entry) -> Comparison:
    if entry.release_id != against.release_id:
        raise Refused(
            f"{entry.name} and {against.name} were scored on different releases; score both on one."
        )
    require_one_board(entry.name, entry.board, against.name, against.board)
    return paired(entry.board, _side(entry), _side(against))


def _side(entry: Entry) -> Side:
    figures = msgspec.convert(entry.figures, list[tuple[str, Figure]])
    return Side(entry.name, dict(figures), list(entry.items.order_by("id").values_list("figure", flat=True)))


def ranked_items(entry: Entry, order: Literal["worst", "best"]) -> QuerySet[ScoredItem]:
    lowest_first = (order == "best") == SCORINGS[entry.board.task].scorer.lower_is_better
    return entry.items.select_related("recording").order_by("figure" if lowest_first else "-figure", "id")


def error_view(entry: Entry) -> str:
    return "wording" if entry.scores.get("abstractive") else SCORINGS[entry.board.task].errors


def examples(entry: Entry, items: Iterable[ScoredItem]) -> list[Example]:
    transcript = cache(utterances_of)
    shows_transcript = error_view(entry) == "transcript"
    found = []
    for item in items:
        utterances = transcript(item.recording)
        reference, predicted = msgspec.convert(
            (item.reference, item.predicted), tuple[list[Mark], list[Mark]]
        )
        for mark in reference + predicted:
            if mark.utterance is not None:
                mark.text = utterances[mark.utterance].text
        found.append(
            Example(
                recording=item.recording_id,
                title=item.recording.title,
                language=item.recording.language,
                first=item.first,
                last=item.last,
                # A recording with no labels can have been given a shorter transcript since.
                start_ms=utterances[min(item.first, len(utterances) - 1)].start_ms,
                figure=item.figure,
                utterances=utterances[item.first : item.last + 1] if shows_transcript else [],
                reference=reference,
                predicted=predicted,
            )
        )
    return found
