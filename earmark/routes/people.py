from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from frontend.views import account, project
from workspace.api import people

api = [
    path("projects/<str:slug>/members/", people.Members.as_view()),
    path("members/<id:id>/", people.Member.as_view()),
    path("members/<id:id>/sign-in-link/", people.MemberLink.as_view()),
    path("tokens/", people.Tokens.as_view()),
    path("tokens/<id:id>/", people.OneToken.as_view()),
    path("password/", people.Password.as_view()),
]

pages = [
    path("sign-in/", LoginView.as_view(template_name="pages/sign_in.html"), name="sign-in"),
    path("sign-in/<str:key>/", account.sign_in_by_link),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", account.account, name="account"),
    path("projects/<str:slug>/people/", project.people, name="people"),
]
