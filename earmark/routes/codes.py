from django.urls import path

from frontend.views import codes as views
from models_bench.codes import api as codes

api = [
    path("runs/<id:id>/codes/", codes.RunCodes.as_view()),
    path("runs/<id:id>/codes/clips/<id:clip>/", codes.ClipCodes.as_view()),
    path("runs/<id:id>/sweeps/", codes.Sweeps.as_view()),
    path("sweeps/<id:id>/", codes.OneSweep.as_view()),
]

pages = [
    path("projects/<str:slug>/runs/<id:id>/codes/", views.codes, name="codes"),
    path("projects/<str:slug>/runs/<id:id>/sweeps/", views.sweeps, name="sweeps"),
]
