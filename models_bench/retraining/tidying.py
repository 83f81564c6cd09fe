"""Removes the releases and runs of old rounds, so that retraining does not fill the disk."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Q

from annotation.models import Release, Study, Suggester
from annotation.releases.write import remove_parts
from models_bench.models import Outcome, RetrainingRule, Round
from models_bench.retraining.judging import latest_curve
from models_bench.runs import PARAGRAPH_MODEL
from workspace.errors import Refused
from workspace.files import stored_folder
from workspace.jobs.lifecycle import submit_job
from workspace.models import UNFINISHED, Job, Project
from workspace.progress import Progress
from workspace.wording import counted

ON_REQUEST = "On request"
# The arguments by which a job names a release.
RELEASE_ARGUMENTS = ("release", "before", "after")


class Used(NamedTuple):
    """Ids, as text, since that is how some of their users hold them."""

    releases: set[str]
    runs: set[str]


@transaction.atomic
def tidy(rule: RetrainingRule) -> None:
    """The rows go now and the files by a job that must finish, so no file is ever left without either."""
    ended = rule.rounds.exclude(outcome="")
    latest = ended.values("pk")[: rule.rounds_kept]
    if not (rounds := list(ended.exclude(pk__in=latest).exclude(reason=ON_REQUEST).exclude(release=None))):
        return
    used = _used(rule.project)
    # A job may still be reading the run that was current until the last round.
    used.runs.update(_as_text(ended.values_list("against", flat=True)[:1]))
    spare = [
        it for it in rounds if str(it.release_id) not in used.releases and str(it.run_id) not in used.runs
    ]
    if spare:
        folders = [folder for each in spare for folder in _drop_rows(each)]
        title = f"Remove the files of {counted(len(spare), 'old round')} of retraining"
        submit_job(Job(project=rule.project, name="tidy", title=title, arguments={"folders": folders}))


def tidy_job(job: Job, progress: Progress) -> dict[str, int]:
    folders = job.arguments["folders"]
    for done, name in enumerate(folders):
        progress.advance("Removing files", done, len(folders))
        files = stored_folder(name)
        files.remove()
        # A release that was cancelled may have left its unfinished parts beside the folder.
        remove_parts(files.path)
        if files.sizes():
            raise Refused(
                f"The files in {name} could not be removed; check who may write there, and try again."
            )
    return {"folders": len(folders)}


def _drop_rows(old: Round) -> list[str]:
    """Gives the names of their stored folders. The round stays, with its figures."""
    assert old.release_id is not None
    folders = [f"releases/{old.release_id}"]
    if old.run:
        if measuring := latest_curve(old.run):
            Round.objects.filter(pk=old.pk).update(curve=measuring.result)
        folders.append(f"runs/{old.run_id}")
        old.run.delete()
    Release.objects.filter(pk=old.release_id).defer("manifest").delete()
    return folders


def _used(project: Project) -> Used:
    """All that is chosen or busy, and all that a person has done something with."""
    rounds = Round.objects.filter(rule__project=project)
    own_release = dict(rounds.exclude(run=None).values_list("run", "release"))
    rules, studies = project.retraining_rules.all(), Study.objects.filter(queue__project=project)
    runs: list[object] = [
        *rules.values_list("current", flat=True),
        *project.previewers.values_list("run", flat=True),
    ]
    for choices in Suggester.objects.filter(queue__project=project).values_list("model", "segmenter"):
        runs += choices
    for holders in (project.runs.all(), rules):
        runs += holders.values_list(f"settings__{PARAGRAPH_MODEL}", flat=True)
    releases: list[object] = [
        *project.runs.exclude(pk__in=rounds.exclude(run=None).values("run")).values_list(
            "release", flat=True
        ),
        *studies.values_list("release", flat=True),
    ]
    # A person has resumed these, after their round failed.
    resumed = rounds.filter(outcome=Outcome.FAILED, run__job__gt=F("job"))
    runs += resumed.values_list("run", flat=True)

    naming = Q(arguments__has_any_keys=["run", "systems", *RELEASE_ARGUMENTS])
    for name, status, arguments in project.jobs.filter(naming).values_list("name", "status", "arguments"):
        if status in UNFINISHED or not _follows_a_round(name, arguments, own_release):
            releases += map(arguments.get, RELEASE_ARGUMENTS)
            runs += [arguments.get("run"), *arguments.get("systems", ())]
    return Used(_as_text(releases), _as_text(runs))


def _follows_a_round(job: str, arguments: dict[str, Any], own_release: dict[int, int]) -> bool:
    """Every release has its baselines scored, every run is scored on its own, and some get a curve."""
    if job != "score":
        return job == "curve"
    if "run" in arguments:
        return arguments == {"run": arguments["run"], "release": own_release.get(arguments["run"])}
    return arguments.keys() == {"release"}


def _as_text(ids: Iterable[object]) -> set[str]:
    return {str(each) for each in ids if each is not None}
