from django.urls import path

from frontend.views import retraining as views
from models_bench.retraining import api as retraining

api = [
    path("projects/<str:slug>/retraining/", retraining.Rules.as_view()),
    path("retraining/<id:id>/rounds/", retraining.Rounds.as_view()),
    path("runs/<id:id>/learning-curve/", retraining.RunCurve.as_view()),
]

pages = [path("projects/<str:slug>/retraining/", views.retraining, name="retraining")]
