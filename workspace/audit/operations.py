"""The routes and commands that the log leaves out, and those whose own description does not word it well."""

from collections.abc import Callable, Mapping
from typing import Any

UNRECORDED = {
    # An annotator's work is its own record, and is too frequent to spare a query.
    "POST queues/{id}/claim/",
    "PUT assignments/{id}/draft/",
    "POST assignments/{id}/submit/",
    "POST assignments/{id}/renew/",
    "POST assignments/{id}/skip/",
    "POST assignments/{id}/hand-back/",
    "POST assignments/{id}/suggestion/",
    # A live feed, which calls every few seconds. Its start and end are recorded.
    "POST recordings/{id}/append/",
    # Playback, which asks for a piece at a time.
    "GET recordings/{id}/media/",
    # These change nothing.
    "POST assignments/{id}/check/",
    "POST projects/{slug}/selection/",
    "earmark agreement",
    "earmark demo",
    "earmark select",
    "earmark serve",
    "earmark worker",
    # Nobody is signed in yet, or nothing has changed yet. The step that follows is recorded.
    "POST password/forgotten/",
    "POST invitations/accept/single-sign-on/",
    "POST single-sign-on/",
}


def _queue_change(sent: Mapping[str, Any]) -> str:
    if sent.keys() == {"paused"}:
        return "paused {queue}" if sent["paused"] else "resumed {queue}"
    return "changed {queue}"


# A name in braces is a model's, and stands for the row that was touched.
WORDING: dict[str, str | Callable[[Mapping[str, Any]], str]] = {
    "POST projects/{slug}/members/": "set the role of {membership}",
    "DELETE members/{id}/": "removed {membership} from the project",
    "POST members/{id}/reset-link/": "made a reset link for {membership}",
    "POST projects/{slug}/invitations/": "made {invitation}",
    "POST password/reset/": "chose a password with a reset link",
    "PUT address/": "asked to change their mail address",
    "DELETE tokens/{id}/": "revoked an API token",
    "PATCH queues/{id}/": _queue_change,
    "PUT queues/{id}/suggestions/": "set the suggestions of {queue}",
    "DELETE queues/{id}/": "deleted {queue}",
    "POST queues/{id}/tasks/{task}/restore/": "offered a skipped task of {queue} again",
    "POST projects/{slug}/live/": "started a live recording",
    "POST recordings/{id}/end/": "ended the live {recording}",
    "POST recordings/{id}/erase/": "erased {recording}",
    "POST projects/{slug}/ingest/": "ingested files, as {job}",
    "POST projects/{slug}/uploads/": "uploaded files, as {job}",
    "PATCH uploads/{id}/": "changed how the files of {job} are read",
    "DELETE uploads/{id}/": "discarded the files of {job}",
    "POST uploads/{id}/ingest/": "ingested the files of {job}",
    "POST uploads/{id}/transcribe/": "transcribed and ingested the files of {job}",
    "POST projects/{slug}/recognise/": "had recordings recognised, as {job}",
    "GET releases/{id}/download/": "downloaded {release}",
    "POST releases/{id}/verify/": "verified {release}",
    "POST releases/{id}/compare/": "compared {release} with another",
    "POST releases/{id}/cascade/": "started a study of the cascade on {release}",
    "POST releases/{id}/runs/": "started {run} on {release}",
    "POST releases/{id}/leaderboard/": "scored models on {release}",
    "POST releases/{id}/predictions/": "scored uploaded predictions on {release}",
    "POST runs/{id}/resume/": "resumed {run}",
    "POST runs/{id}/learning-curve/": "asked for the learning curve of {run}",
    "POST projects/{slug}/retraining/": "set a rule for retraining",
    "POST retraining/{id}/rounds/": "started a round of retraining",
    "POST runs/{id}/sweeps/": "started a sweep of {run}",
    "POST jobs/{id}/retry/": "tried {job} again",
    "earmark user": "set the role of {membership}, and made a sign-in link and a token for them",
    "earmark ingest": "ingested files",
    "earmark queue": "opened {queue}",
    "earmark release": "wrote {release} to a folder",
    "earmark backup": "backed up every project",
    "earmark restore": "restored every project from a backup",
    "earmark export": "exported the project to a file",
}

EXPORTING_COMMANDS = {"earmark export", "earmark release", "earmark backup"}
