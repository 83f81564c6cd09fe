from django.urls import include, path

from frontend.views import (
    account,
    agreement,
    compare,
    library,
    models,
    project,
    queues,
    recordings,
    releases,
    selection,
    uploads,
    work,
)

in_project = [
    path("", project.overview, name="overview"),
    path("my-labels/", work.own_work, name="own-work"),
    path("recordings/", library.recordings, name="recordings"),
    path("recordings/<id:id>/", recordings.recording, name="recording"),
    path("uploads/<id:id>/", uploads.upload, name="upload"),
    path("clips/<id:id>/", recordings.clip, name="clip"),
    path("selection/", selection.selection, name="selection"),
    path("queues/", queues.queues, name="queues"),
    path("queues/new/", queues.new_queue, name="new-queue"),
    path("queues/<id:id>/", queues.queue, name="queue"),
    path("agreement/", agreement.agreement, name="agreement"),
    path("compare/", compare.compare, name="compare"),
    path("releases/", releases.releases, name="releases"),
    path("releases/<id:id>/changes/", releases.changes, name="release-changes"),
    path("models/", models.models, name="models"),
    path("entries/<id:id>/", models.errors, name="errors"),
    path("entries/<id:id>/comparison/", models.comparison, name="comparison"),
    path("runs/<id:id>/", models.run, name="run"),
    path("jobs/", project.jobs, name="jobs"),
    path("jobs/<id:id>/", project.job, name="job"),
    path("settings/", project.settings, name="settings"),
]

urlpatterns = [
    path("", account.home, name="home"),
    path("queues/<id:id>/work/", work.workbench, name="workbench"),
    path("projects/", account.projects, name="projects"),
    path("projects/<str:slug>/", include(in_project)),
]
