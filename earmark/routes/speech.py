from django.urls import path

from frontend.views import speech as views
from models_bench import speech_api

api = [
    path("uploads/<id:id>/transcribe/", speech_api.TranscribeUpload.as_view()),
    path("projects/<str:slug>/recognise/", speech_api.Recognise.as_view()),
    path("recordings/<id:id>/recognised/", speech_api.Recognised.as_view()),
    path("releases/<id:id>/cascade/", speech_api.CascadeStudy.as_view()),
]

pages = [
    path("projects/<str:slug>/recordings/<id:id>/recognised/", views.recognised, name="recognised"),
    path("projects/<str:slug>/releases/<id:id>/cascade/", views.cascade, name="cascade"),
]
