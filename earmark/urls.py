from importlib import import_module
from pkgutil import iter_modules

from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from annotation.api import assignments, exports, ingest, labels, projects, queues, recordings, releases
from corpus import api as corpus
from earmark import routes
from models_bench import api as bench
from workspace.api import jobs

in_project = [
    path("", projects.OneProject.as_view()),
    path("ingest/", ingest.Ingest.as_view()),
    path("uploads/", ingest.Uploads.as_view()),
    path("recordings/", corpus.Recordings.as_view()),
    path("selection/", corpus.Select.as_view()),
    path("keywords/", corpus.SuggestedKeywords.as_view()),
    path("queues/", queues.Queues.as_view()),
    path("labels/", labels.Labels.as_view()),
    path("agreement/", labels.Agreement.as_view()),
    path("split-plan/", recordings.ActiveSplitPlan.as_view()),
    path("releases/", releases.Releases.as_view()),
    path("export/bundle/", exports.Bundle.as_view()),
    path("export/labels/", exports.LabelsCsv.as_view()),
    path("runs/", bench.Runs.as_view()),
    path("jobs/", jobs.Jobs.as_view()),
]

schema = SpectacularAPIView.as_view(
    renderer_classes=[OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer]
)

api: list[URLPattern | URLResolver] = [
    path("queues/<id:id>/claim/", assignments.Claim.as_view()),
    path("assignments/<id:id>/submit/", assignments.Submit.as_view()),
    path("assignments/<id:id>/draft/", assignments.Draft.as_view()),
    path("assignments/<id:id>/", assignments.OneAssignment.as_view()),
    path("assignments/<id:id>/before/", assignments.Before.as_view()),
    path("assignments/<id:id>/check/", assignments.Check.as_view()),
    path("assignments/<id:id>/phrases/", assignments.EarlierPhrases.as_view()),
    path("assignments/<id:id>/renew/", assignments.Renew.as_view()),
    path("assignments/<id:id>/skip/", assignments.Skip.as_view()),
    path("assignments/<id:id>/hand-back/", assignments.HandBack.as_view()),
    path("queues/<id:id>/", queues.OneQueue.as_view()),
    path("queues/<id:id>/guidelines/", queues.QueueGuidelines.as_view()),
    path("queues/<id:id>/notices/", queues.Notices.as_view()),
    path("queues/<id:id>/skips/", queues.Skips.as_view()),
    path("queues/<id:id>/tasks/<id:task>/restore/", queues.RestoreTask.as_view()),
    path("recordings/<id:id>/", recordings.OneRecording.as_view()),
    path("recordings/<id:id>/utterances/", corpus.RecordingUtterances.as_view()),
    path("recordings/<id:id>/hits/", corpus.RecordingHits.as_view()),
    path("recordings/<id:id>/erase/", recordings.Erase.as_view()),
    path("recordings/<id:id>/media/", ingest.Media.as_view()),
    path("uploads/<id:id>/", ingest.OneUpload.as_view()),
    path("uploads/<id:id>/ingest/", ingest.IngestUpload.as_view()),
    path("releases/<id:id>/", releases.OneRelease.as_view()),
    path("releases/<id:id>/download/", releases.DownloadRelease.as_view()),
    path("releases/<id:id>/verify/", releases.Verify.as_view()),
    path("releases/<id:id>/compare/", releases.Compare.as_view()),
    path("releases/<id:id>/runs/", bench.Train.as_view()),
    path("releases/<id:id>/leaderboard/", bench.Leaderboard.as_view()),
    path("releases/<id:id>/predictions/", bench.Predictions.as_view()),
    path("entries/<id:id>/examples/", bench.EntryExamples.as_view()),
    path("entries/<id:id>/against/<id:other>/", bench.EntryComparison.as_view()),
    path("models/", bench.Models.as_view()),
    path("runs/<id:id>/", bench.OneRun.as_view()),
    path("runs/<id:id>/training/", bench.RunTraining.as_view()),
    path("runs/<id:id>/resume/", bench.ResumeRun.as_view()),
    path("jobs/<id:id>/", jobs.OneJob.as_view()),
    path("jobs/<id:id>/retry/", jobs.RetryJob.as_view()),
    path("jobs/<id:id>/cancel/", jobs.CancelJob.as_view()),
    path("projects/", projects.Projects.as_view()),
    path("projects/<str:slug>/", include(in_project)),
    path("schema/", schema, name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(template_name="api_docs.html"), name="api-docs"),
]

areas = [import_module(f"{routes.__name__}.{module.name}") for module in iter_modules(routes.__path__)]

urlpatterns = [
    path("api/v1/", include([*api, *(route for area in areas for route in area.api)])),
    path("", include("frontend.urls")),
    *(route for area in areas for route in area.pages),
]

handler400 = "frontend.views.errors.bad_request"
handler404 = "frontend.views.errors.not_found"
handler500 = "frontend.views.errors.server_error"
