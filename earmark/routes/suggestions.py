from django.urls import path

from annotation.api.suggestions import ShowSuggestion
from frontend.views import suggestions
from models_bench.suggestions.api import QueueSuggestions

api = [
    path("queues/<id:id>/suggestions/", QueueSuggestions.as_view()),
    path("assignments/<id:id>/suggestion/", ShowSuggestion.as_view()),
]

pages = [path("projects/<str:slug>/queues/<id:id>/suggestions/", suggestions.settings, name="suggestions")]
