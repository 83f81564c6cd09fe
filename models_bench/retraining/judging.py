"""The jobs that read a retrained run on validation: whether it takes over, and its learning curve."""

from django.db import transaction

from annotation.releases.stored import require_ready
from annotation.suggestions.stored import refresh_suggestions
from models_bench.compare import Side, paired
from models_bench.learning_curve import LearningCurve, learning_curve
from models_bench.models import Outcome, RetrainingRule, Round, Run
from models_bench.retraining.rules import LABELLED_BOARDS
from models_bench.run_folder import read_run
from models_bench.runs import settings_to_train_with
from models_bench.score import SCORINGS, evaluate, scorer_for, seen_recording
from workspace.errors import Conflict, Refused
from workspace.jobs.lifecycle import submit_job
from workspace.models import Job, JobStatus, User
from workspace.progress import Progress
from workspace.shapes import plain


def judge_job(job: Job, progress: Progress) -> dict[str, int]:
    found = Round.objects.filter(job=job, outcome="").first()
    if found is None or found.run is None:
        return {}
    require_ready(found.run.release)
    found.against = found.rule.current_run
    found.outcome, found.explanation = _judge(found, found.run, progress)
    progress.log(found.explanation)
    with transaction.atomic():
        # Cancelling the job ends the round, and then nothing may change.
        if Round.objects.select_for_update().filter(pk=found.pk, outcome="").first():
            found.save()
            if found.outcome == Outcome.TOOK_OVER:
                RetrainingRule.objects.filter(pk=found.rule_id).update(current=found.run)
                refresh_suggestions(job.project.queues.all(), job.started_by)
                if found.score:
                    start_curve(found.run, job.started_by)
    return {"run": found.run.pk}


def _judge(found: Round, run: Run, progress: Progress) -> tuple[Outcome, str]:
    """Both runs are scored afresh, since the validation split grows. It sets the round's figures."""
    scorer, holder = scorer_for(run.board, run.release.folder, "validation"), found.against
    if not scorer.recordings:
        lack = f"The validation split has no {scorer.lacks}"
        if holder:
            return Outcome.PASSED_OVER, f"{lack}, so nothing shows that it is better."
        return Outcome.TOOK_OVER, f"No run was current. {lack}, so it has no score."

    def side(each: Run) -> Side:
        result = evaluate(str(each.folder), scorer, progress)
        return Side(each.name, result.figures, [outcome.figure for outcome in result.outcomes])

    ours = side(run)
    found.figure, figure = next(iter(ours.figures.items()))
    found.score = plain(figure.estimate)
    if holder is None:
        return Outcome.TOOK_OVER, "No run was current."
    if seen := seen_recording(read_run(holder.folder), scorer):
        return Outcome.TOOK_OVER, f"{holder.name} was trained on {seen[1]}, which is now in validation."
    difference = paired(run.board, ours, side(holder)).differences[0]
    found.figure, found.score = difference.figure, plain(difference.system)
    found.against_score, found.difference = plain(difference.against), plain(difference.difference)
    sign = -1 if SCORINGS[run.board.task].scorer.lower_is_better else 1
    if sign * (difference.difference.value or 0) > 0:
        return Outcome.TOOK_OVER, f"It is better than {holder.name}."
    return Outcome.PASSED_OVER, f"It is no better than {holder.name}."


def latest_curve(run: Run) -> Job | None:
    return Job.objects.filter(project=run.project_id, name="curve", arguments__run=run.pk).first()


def start_curve(run: Run, by: User | None) -> Job:
    """One that is under way or finished is not measured again."""
    require_ready(run.release)
    if run.job.status != JobStatus.SUCCEEDED:
        raise Conflict(f"{run.name} has not finished.")
    if run.board not in LABELLED_BOARDS:
        raise Refused(f"{run.model} learns from no queue's labels, so it has no learning curve.")
    if (job := latest_curve(run)) and job.status not in (JobStatus.FAILED, JobStatus.CANCELLED):
        return job
    title = f"Measure the learning curve of {run.name}"
    return submit_job(
        Job(project=run.project, started_by=by, name="curve", title=title, arguments={"run": run.pk})
    )


def curve_job(job: Job, progress: Progress) -> LearningCurve:
    run = job.project.runs.get(pk=job.arguments["run"])
    require_ready(run.release)
    # A job's own folder goes however the job ends, so no copy of a transcript outlives it.
    scratch, settings = job.files.path, settings_to_train_with(run, None)
    return learning_curve(run.folder, run.release.folder, settings, scratch, progress)
