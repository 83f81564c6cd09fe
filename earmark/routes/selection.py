from django.urls import URLPattern, path

from corpus import api as corpus

api = [path("projects/<str:slug>/selection/measure/", corpus.Measure.as_view())]

pages: list[URLPattern] = []
