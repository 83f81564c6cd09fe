from django.urls import path

from annotation.api import dashboard
from frontend.views import dashboard as views

api = [
    path("projects/<str:slug>/dashboard/", dashboard.TeamDashboard.as_view()),
    path("projects/<str:slug>/dashboard/evidence/", dashboard.FlagEvidence.as_view()),
]

pages = [
    path("projects/<str:slug>/dashboard/", views.dashboard, name="dashboard"),
    path("projects/<str:slug>/dashboard/evidence/", views.evidence, name="evidence"),
]
