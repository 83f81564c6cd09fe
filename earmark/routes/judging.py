from django.urls import path

from annotation.api import judging
from frontend.views.judging import results
from models_bench.judging.api import Studies

api = [
    path("projects/<str:slug>/studies/", Studies.as_view()),
    path("queues/<id:id>/results/", judging.Results.as_view()),
    path("queues/<id:id>/results/csv/", judging.ResultsCsv.as_view()),
    path("queues/<id:id>/judgements/csv/", judging.JudgementsCsv.as_view()),
]

pages = [path("projects/<str:slug>/queues/<id:id>/results/", results, name="results")]
