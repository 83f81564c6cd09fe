from django.urls import path

from annotation.api.hierarchies import RecordingHierarchy
from frontend.views import hierarchy
from models_bench.hierarchy_job import Summarize

api = [
    path("projects/<str:slug>/hierarchies/", Summarize.as_view()),
    path("recordings/<id:id>/hierarchy/", RecordingHierarchy.as_view()),
]

pages = [path("projects/<str:slug>/recordings/<id:id>/hierarchy/", hierarchy.browser, name="hierarchy")]
