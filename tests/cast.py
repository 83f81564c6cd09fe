"""The people, project and recordings that the tests share."""

import io
import json
import wave
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone
from rest_framework.test import APIClient

from annotation.ingest import Source, ingest
from annotation.models import Assignment
from annotation.queues import NewQueue, open_queue
from workspace.credentials import issue_token
from workspace.jobs.lifecycle import take_job
from workspace.jobs.perform import perform
from workspace.models import Job, JobStatus, Project, Role
from workspace.people import add_member
from workspace.shapes import parse

ABSTRACT = (
    "The host blocks in the sky with a soft brush, then explains why the clouds near the horizon are warmer."
)


def recording(key, clips=1, per_clip=10, **fields):
    """A bundle line whose utterances are evenly spaced, 8 seconds long, and differ from any other's."""
    step = 300 / per_clip
    utterances = [
        {
            "start": n * step,
            "end": n * step + min(8, step),
            "text": f"Line {n} of {key} is about painting clouds.",
        }
        for n in range(clips * per_clip)
    ]
    return {"id": key, "duration": clips * 300, "utterances": utterances, **fields}


def summary(annotator, extract, **fields):
    return {"task": "summary", "annotator": annotator, "extract": extract, **fields}


def write_bundle(path, recordings):
    path.write_text("".join(json.dumps(each) + "\n" for each in recordings))
    return path


def silence(seconds):
    """The bytes of a WAV file."""
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * seconds)
    return sound.getvalue()


def command(*arguments):
    """Runs a command in this process, and gives what it reports under `--json`."""
    printed = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=printed)
    return json.loads(printed.getvalue())


def let_lapse(assignment):
    """As if its holder had been away for longer than the lease."""
    Assignment.objects.filter(pk=assignment["id"]).update(lease_until=timezone.now() - timedelta(seconds=1))


def run_jobs():
    """Does the worker's part in this process."""
    while waiting := Job.objects.filter(status=JobStatus.QUEUED).last():
        perform(take_job(waiting.lane))


class Person(APIClient):
    """A member, and a client that calls the API as them. Paths are under /api/v1/."""

    def __init__(self, project, name, role):
        super().__init__()
        self.user = add_member(project, name, role).user
        self.token = issue_token(self.user, "tests")[1]
        self.credentials(HTTP_AUTHORIZATION=f"Token {self.token}")
        self.default_format = "json"

    def call(self, method, path, body=None, status=None, **options):
        response = getattr(self, method)(f"/api/v1/{path}", body, **options)
        assert response.status_code == status if status else response.status_code < 300, response.content
        return response.json() if response.content else None

    def open(self, path):
        """Asks for a page, signed in as a browser would be."""
        if "_auth_user_id" not in self.session:
            self.force_login(self.user)
        return self.get(path)

    def claim(self, queue, **body):
        return self.call("post", f"queues/{queue.pk}/claim/", body)

    def submit(self, assignment, label=None, status=200):
        label = label or {"extract": [assignment["utterances"][0]["index"]], "abstract": ABSTRACT}
        return self.call("post", f"assignments/{assignment['id']}/submit/", label, status)


class Team:
    def __init__(self, folder):
        self.folder = folder
        self.project = Project.objects.create(slug="streams", name="Streams")
        self.lead = self.add("lead", Role.LEAD)
        self.annotator = self.add("annotator")
        self.colleague = self.add("colleague")
        self.reviewer = self.add("reviewer", Role.REVIEWER)
        self.researcher = self.add("researcher", Role.RESEARCHER)
        self.outsider = Person(Project.objects.create(slug="other", name="Other"), "outsider", Role.LEAD)

    def add(self, name, role=Role.ANNOTATOR):
        return Person(self.project, name, role)

    def ingest(self, *recordings):
        return self.ingest_files(write_bundle(self.folder / "bundle.jsonl", recordings))

    def ingest_files(self, *paths):
        return ingest(self.project, [Source(path, path.name) for path in paths])

    def upload(self, files):
        """Ingests {name: text or bytes} through the API, and gives the finished job."""
        uploads = [
            SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
            for name, content in files.items()
        ]
        job = self.lead.call("post", "projects/streams/ingest/", {"files": uploads}, 202, format="multipart")
        run_jobs()
        return self.lead.call("get", f"jobs/{job['id']}/")

    def release(self, **options):
        """Makes a release through the API, and gives it once its jobs have ended."""
        release = self.researcher.call("post", "projects/streams/releases/", options, 202)
        run_jobs()
        return self.researcher.call("get", f"releases/{release['id']}/")

    def queue(self, kind="summary", **settings):
        return open_queue(self.project, parse({"kind": kind, **settings}, NewQueue))
