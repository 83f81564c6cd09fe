from django.urls import path

from annotation.api import pay
from frontend.views import pay as views

api = [
    path("projects/<str:slug>/rates/", pay.Rates.as_view()),
    path("projects/<str:slug>/adjustments/", pay.Adjustments.as_view()),
    path("projects/<str:slug>/open-period/", pay.OpenPeriod.as_view()),
    path("projects/<str:slug>/statements/", pay.Statements.as_view()),
    path("projects/<str:slug>/earnings/", pay.OwnEarnings.as_view()),
    path("rates/<id:id>/", pay.OneRate.as_view()),
    path("adjustments/<id:id>/", pay.OneAdjustment.as_view()),
    path("queues/<id:id>/budget/", pay.QueueBudget.as_view()),
    path("statements/<id:id>/", pay.OneStatement.as_view()),
    path("statements/<id:id>/csv/", pay.StatementCsv.as_view()),
]

pages = [
    path("projects/<str:slug>/pay/", views.pay, name="pay"),
    path("projects/<str:slug>/statements/<id:id>/", views.statement, name="statement"),
    path("projects/<str:slug>/my-earnings/", views.own_earnings, name="own-earnings"),
]
