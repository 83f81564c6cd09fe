from django.urls import path

from annotation.api import live, previews
from frontend.views import skim
from models_bench.previews.api import ChosenRuns

api = [
    path("projects/<str:slug>/live/", live.StartLive.as_view()),
    path("recordings/<id:id>/live/", live.Live.as_view()),
    path("recordings/<id:id>/append/", live.Append.as_view()),
    path("recordings/<id:id>/end/", live.End.as_view()),
    path("recordings/<id:id>/previews/", previews.RecordingPreviews.as_view()),
    path("recordings/<id:id>/tracks/extracts/", previews.ExtractsTrack.as_view()),
    path("recordings/<id:id>/tracks/chapters/", previews.ChaptersTrack.as_view()),
    path("projects/<str:slug>/preview-runs/", ChosenRuns.as_view()),
]

pages = [
    path("projects/<str:slug>/skim/", skim.gallery, name="skim"),
    path("projects/<str:slug>/skim/<id:id>/", skim.recording, name="skim-recording"),
]
