"""Routes for labelling."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, cast

import msgspec
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import assignments
from annotation.gold import task_alias
from annotation.hierarchies.levels import Levels
from annotation.kinds.kind import Finding, Material
from annotation.kinds.registry import KINDS
from annotation.kinds.segments import SegmentsLabel
from annotation.material import material_given
from annotation.models import Assignment, Stage, Status
from annotation.reviews import Feedback, feedback_on
from corpus.api import Utterances
from corpus.media import Playable, playable
from corpus.models import Clip, Recording
from corpus.recordings import utterances_before
from corpus.transcript import Utterance
from workspace.api.base import Endpoint, one_of
from workspace.shapes import Id

CONTEXT_UTTERANCES = 5


class RecordingName(Struct):
    id: int
    title: str
    language: str


class TaskBody(Struct):
    """What is to be labelled."""

    kind: str
    recording: RecordingName
    clip: int | None
    """Null where the task is the whole recording."""
    start_ms: int
    end_ms: int
    """Where to stop playing: the clip's end, or later if its last utterance runs on."""
    media: Playable | None
    utterances: list[Utterance]
    paragraph_starts: tuple[int, ...]
    """For chapters: the utterances at which one can start."""
    summaries: list[str]
    """For Best-Worst Scaling: unnamed, in an order that is this judge's own."""
    levels: Levels | None
    """For ratings: the hierarchy whose Short summaries are rated."""


def task_body(
    kind: str, recording: Recording, clip: Clip | None, material: Callable[[], Material]
) -> TaskBody:
    """`material` is called only for a whole recording or a judge. A clip's stored JSON is sent as it is."""
    made = None if clip and not KINDS[kind].judges else material()
    return TaskBody(
        kind=kind,
        recording=RecordingName(recording.pk, recording.title, recording.language),
        clip=clip.number if clip else None,
        start_ms=clip.start_ms if clip else 0,
        end_ms=clip.playing_end_ms if clip else recording.duration_ms,
        media=playable(recording),
        utterances=made.utterances if made else cast(list[Utterance], clip and msgspec.Raw(clip.utterances)),
        paragraph_starts=made.starts if made else (),
        summaries=[each.text for each in made.summaries] if made else [],
        levels=made.levels if made else None,
    )


class AssignmentBody(TaskBody):
    id: int
    task: int
    """The same for everyone who is given the task. In a queue that mixes in gold, it is an alias."""
    queue: int
    stage: Stage
    status: Status
    lease_until: datetime
    lease_seconds: int
    draft: dict[str, Any] | None
    draft_version: int
    label: dict[str, Any] | None
    feedback: list[Feedback]
    """What reviewers have said, newest first."""
    active_ms: int
    rules: dict[str, Any]
    guideline_version: int
    suggests: bool
    """Whether the queue has suggestions on. It is the same for all of its tasks."""


def assignment_body(assignment: Assignment) -> AssignmentBody:
    """Nothing in it may differ between work and gold."""
    queue, task, label = assignment.queue, assignment.task, assignments.current_label(assignment)
    return AssignmentBody(
        **msgspec.structs.asdict(
            task_body(queue.kind, task.recording, task.clip, lambda: material_given(assignment))
        ),
        id=assignment.pk,
        task=task_alias(queue, task.pk),
        queue=queue.pk,
        stage=assignment.stage,
        status=Status(assignment.status),
        lease_until=assignment.lease_until,
        lease_seconds=queue.lease_minutes * 60,
        draft=assignment.draft,
        draft_version=assignment.draft_version,
        label=label.content if label else None,
        feedback=feedback_on(assignment),
        active_ms=assignment.reported_ms,
        rules=queue.rules,
        guideline_version=queue.guideline_version,
        suggests=queue.suggests,
    )


class Lease(Struct):
    status: Status
    lease_until: datetime
    draft_version: int
    guideline_version: int


def lease_of(assignment: Assignment) -> Response:
    status, version = Status(assignment.status), assignment.queue.guideline_version
    return Response(Lease(status, assignment.lease_until, assignment.draft_version, version))


def label_with(extra: type[Struct]) -> PolymorphicProxySerializer:
    """For the schema: a body is any kind's label, with the fields of `extra` beside it."""

    def joined(shape: type[Struct]) -> Any:
        fields = [(each.name, each.type, each.default) for each in msgspec.structs.fields(extra)]
        return msgspec.defstruct(f"{extra.__name__}{shape.__name__}", fields, bases=(shape,))

    shapes = dict.fromkeys(kind.label_shape for kind in KINDS.values())
    return one_of(extra.__name__, map(joined, shapes))


class Claiming(Struct):
    after: Id | None = None
    """An assignment that you hold, to fetch the one after it ahead of time."""


class Claim(Endpoint):
    @extend_schema(request=Claiming, responses={200: AssignmentBody, 204: None})
    def post(self, request: Request, id: int) -> Response:
        """Your open assignment or a new one.

        204 means that nothing is left for you; 409, that the queue is paused or you are not admitted to it.
        """
        assignment = assignments.claim(self.caller, id, self.body(Claiming).after)
        return Response(assignment_body(assignment)) if assignment else Response(status=204)


class OneAssignment(Endpoint):
    @extend_schema(responses=AssignmentBody)
    def get(self, request: Request, id: int) -> Response:
        """One of your assignments, with your draft or label."""
        return Response(assignment_body(assignments.own_assignment(self.caller, id)))


class Before(Endpoint):
    @extend_schema(responses=Utterances)
    def get(self, request: Request, id: int) -> Response:
        """The few utterances just before the clip."""
        clip = assignments.own_assignment(self.caller, id).task.clip
        return Response(Utterances(utterances_before(clip)[-CONTEXT_UTTERANCES:] if clip else []))


class Draft(Endpoint):
    @extend_schema(request=label_with(assignments.Drafting), responses=Lease)
    def put(self, request: Request, id: int) -> Response:
        """Keep unfinished work, and renew the lease."""
        return lease_of(assignments.save_draft(self.caller, id, request.data))


class Renew(Endpoint):
    @extend_schema(request=assignments.Effort, responses=Lease)
    def post(self, request: Request, id: int) -> Response:
        """Renew the lease, or take a lapsed one again if the task has room."""
        return lease_of(assignments.renew(self.caller, id, self.body(assignments.Effort)))


class Findings(Struct):
    findings: list[Finding]


class Check(Endpoint):
    @extend_schema(request=SegmentsLabel, responses=Findings)
    def post(self, request: Request, id: int) -> Response:
        """The rules that a paragraph or chapter label breaks, warnings too. Nothing is stored."""
        return Response(Findings(assignments.check_work(self.caller, id, request.data)))


class Phrases(Struct):
    phrases: list[str]


class EarlierPhrases(Endpoint):
    @extend_schema(responses=Phrases)
    def get(self, request: Request, id: int) -> Response:
        """Your own earlier phrases in this kind of task, commonest first."""
        return Response(Phrases(assignments.earlier_phrases(self.caller, id)))


class Receipt(Struct):
    id: int
    """The label's."""
    revision: int


class Submit(Endpoint):
    @extend_schema(request=label_with(assignments.Submitting), responses=Receipt)
    def post(self, request: Request, id: int) -> Response:
        """Submit a label, or correct your own. Sending the same label again changes nothing."""
        label = assignments.submit(self.caller, id, request.data)
        return Response(Receipt(label.pk, label.revision))


class Skip(Endpoint):
    @extend_schema(request=assignments.Skipping, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Pass a task on to someone else, with the reason."""
        assignments.skip(self.caller, id, self.body(assignments.Skipping))
        return Response(status=204)


class HandBack(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Free a task without waiting for the lease to lapse. You may be given it again."""
        assignments.hand_back(self.caller, id)
        return Response(status=204)
