"""Routes for jobs."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.access import Ability, find, project_for
from workspace.api.base import Endpoint, Listing
from workspace.jobs.lifecycle import cancel_job, retry_job
from workspace.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = [
            *("id", "name", "title", "status", "stage", "progress", "attempt", "log", "result", "error"),
            *("created_at", "started_at", "finished_at"),
        ]


class Jobs(Listing[Job]):
    """The project's jobs."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
    filterset_fields = ["name", "status"]

    def get_queryset(self) -> QuerySet[Job]:
        return super().get_queryset().filter(project=self.project(Ability.RESEARCH))


class OneJob(Endpoint):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A job's progress, log and result."""
        return Response(JobSerializer(find(Job.objects.all(), self.caller, Ability.RESEARCH, pk=id)).data)


class CancelJob(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Cancel a job. A lead can cancel any, and a researcher their own."""
        job = find(Job.objects.all(), self.caller, Ability.RESEARCH, pk=id)
        if job.started_by_id != self.caller.pk:
            project_for(self.caller, job.project.slug, Ability.MANAGE)
        cancel_job(job)
        return Response(status=204)


class RetryJob(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Try a failed erasure again."""
        retry_job(find(Job.objects.all(), self.caller, Ability.MANAGE, pk=id))
        return Response(status=204)
