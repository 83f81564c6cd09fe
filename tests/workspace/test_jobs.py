"""A job's life. Real workers are in tests/earmark/test_worker.py."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.cast import run_jobs
from workspace.errors import Refused
from workspace.jobs import lifecycle
from workspace.jobs.perform import perform
from workspace.models import Job


def chore(job, progress):
    progress.advance("Sweeping", 1, 4)
    progress.log("Swept the hall.")
    match job.arguments["outcome"]:
        case "refusal":
            raise Refused("The broom is missing.")
        case "crash":
            raise KeyError("/a/private/path")
        case "outage":
            raise ConnectionError
        case "cancelled meanwhile":
            lifecycle.cancel_job(job)
    return {"seen": list(Job.objects.values_list("stage", "progress").get(pk=job.pk))}


@pytest.fixture
def submit(team, settings):
    settings.JOBS = {lane: (f"{__name__}.chore", lane) for lane in settings.JOB_LANES}

    def submit(outcome="success", lane="data", **fields):
        job = Job(project=team.project, name=lane, title="Chore", arguments={"outcome": outcome}, **fields)
        return lifecycle.submit_job(job)

    return submit


def state(job, *fields):
    return Job.objects.values_list("status", *fields).get(pk=job.pk)


def go_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    lifecycle.recover_jobs(lifecycle.silent_jobs())


def test_a_job_shows_its_progress_log_and_result(team, submit):
    job = submit()
    run_jobs()
    shown = team.lead.call("get", f"jobs/{job.pk}/")
    assert (shown["status"], shown["progress"], shown["result"]) == (
        "succeeded",
        1,
        {"seen": ["Sweeping", 0.25]},
    )
    assert shown["log"].endswith("Swept the hall.\n")


def test_a_failed_job_says_why_and_drops_its_uploads(submit):
    refused, crashed = submit("refusal"), submit("crash")
    refused.files.write("0", b"An upload.")
    run_jobs()
    assert state(refused, "error", "attempt") == ("failed", "The broom is missing.", 1)
    assert state(crashed, "error") == (
        "failed",
        "The job failed unexpectedly (KeyError); the server's log has the details.",
    )
    assert not refused.files.path.exists()


def test_a_cancelled_job_never_starts_and_cannot_be_cancelled_again(team, submit):
    job = submit(started_by=team.researcher.user)
    team.researcher.call("post", f"jobs/{job.pk}/cancel/")
    assert lifecycle.take_job("data") is None
    team.lead.call("post", f"jobs/{job.pk}/cancel/", status=409)


def test_a_job_cancelled_while_it_runs_stays_cancelled(submit):
    submit("cancelled meanwhile")
    job = lifecycle.take_job("data")
    perform(job)
    go_silent()
    assert (lifecycle.beat(job), state(job, "result")) == (False, ("cancelled", None))


def test_each_job_is_taken_once_oldest_first_and_only_in_its_lane(submit):
    training, first, second = submit(lane="training"), submit(), submit()
    assert [lifecycle.take_job("data") for _ in range(3)] == [first, second, None]
    assert state(training) == ("queued",)


def test_only_a_silent_job_is_sent_again_and_its_old_attempt_can_no_longer_write(submit):
    submit()
    old = lifecycle.take_job("data")
    assert not lifecycle.silent_jobs()
    go_silent()
    new = lifecycle.take_job("data")
    perform(old)
    assert (lifecycle.beat(old), state(old, "attempt", "result")) == (False, ("running", 2, None))
    perform(new)
    assert state(new) == ("succeeded",)


def test_a_job_that_was_held_up_and_is_heard_from_again_goes_on(submit):
    submit()
    job = lifecycle.take_job("data")
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    silent = list(lifecycle.silent_jobs())
    lifecycle.beat(job)
    lifecycle.recover_jobs(silent)
    assert (silent, state(job)) == ([job], ("running",))


def test_a_job_that_loses_the_storage_is_tried_again(submit):
    job = submit("outage")
    perform(lifecycle.take_job("data"))
    assert state(job, "interruptions") == ("queued", 1)


def test_a_job_that_keeps_dying_is_given_up(submit):
    job = submit()
    for _ in range(lifecycle.MOST_INTERRUPTIONS + 3):
        lifecycle.take_job("data")
        go_silent()
    assert state(job, "attempt", "error") == (
        "failed",
        5,
        "The worker went silent. The job was interrupted 5 times, so it was given up.",
    )


def test_stopping_a_worker_in_good_order_never_uses_up_a_job(submit):
    job = submit()
    for _ in range(lifecycle.MOST_INTERRUPTIONS + 1):
        lifecycle.put_back(lifecycle.take_job("data"))
    assert state(job) == ("queued",)
