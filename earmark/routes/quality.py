from django.urls import path

from annotation.api import gold, inbox, queues, reviews
from frontend.views import checks, review, work

api = [
    path("queues/<id:id>/guidelines/read/", queues.GuidelinesRead.as_view()),
    path("queues/<id:id>/gold/", gold.QueueGold.as_view()),
    path("queues/<id:id>/gold/<id:known>/", gold.OneGold.as_view()),
    path("queues/<id:id>/scores/", gold.Scores.as_view()),
    path("queues/<id:id>/admissions/", gold.Admissions.as_view()),
    path("assignments/<id:id>/answer/", gold.Answer.as_view()),
    path("assignments/<id:id>/questions/", inbox.Ask.as_view()),
    path("questions/<id:id>/answer/", inbox.AnswerQuestion.as_view()),
    path("projects/<str:slug>/questions/", inbox.Questions.as_view()),
    path("projects/<str:slug>/inbox/", inbox.Inbox.as_view()),
    path("projects/<str:slug>/inbox/read/", inbox.InboxRead.as_view()),
    path("projects/<str:slug>/reviews/", reviews.Reviews.as_view()),
    path("projects/<str:slug>/reviews/backlog/", reviews.Backlog.as_view()),
    path("projects/<str:slug>/reviews/contested/", reviews.Contested.as_view()),
    path("projects/<str:slug>/reviews/claim/", reviews.ClaimReview.as_view()),
    path("labels/<id:id>/", reviews.OneLabel.as_view()),
    path("labels/<id:id>/check/", reviews.CheckEdit.as_view()),
    path("labels/<id:id>/review/", reviews.ReviewLabel.as_view()),
    path("labels/<id:id>/adjudication/", reviews.Adjudication.as_view()),
]

pages = [
    path("projects/<str:slug>/review/", review.backlog, name="review"),
    path("projects/<str:slug>/review/questions/", review.questions, name="questions"),
    path("projects/<str:slug>/review/adjudication/", review.contested, name="contested"),
    path("projects/<str:slug>/labels/<id:id>/", review.desk, name="label"),
    path("projects/<str:slug>/labels/<id:id>/side-by-side/", review.labels_beside, name="labels-beside"),
    path("projects/<str:slug>/queues/<id:id>/checks/", checks.checks, name="queue-checks"),
    path("projects/<str:slug>/queues/<id:id>/checks/<id:known>/", checks.known_answer, name="known-answer"),
    path("projects/<str:slug>/queues/<id:id>/guidelines/", checks.guidelines, name="guidelines"),
    path("projects/<str:slug>/inbox/", work.own_inbox, name="inbox"),
    path("projects/<str:slug>/practice/<id:id>/", work.practice_answer, name="practice-answer"),
]
