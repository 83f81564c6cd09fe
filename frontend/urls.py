from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from frontend.views import account, work

in_project = [
    path("", work.own_work, name="overview"),
    path("my-labels/", work.own_work, name="own-work"),
]

urlpatterns = [
    path("", account.home, name="home"),
    path("sign-in/", LoginView.as_view(template_name="pages/sign_in.html"), name="sign-in"),
    path("sign-in/<str:key>/", account.sign_in_by_link),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", account.account, name="account"),
    path("queues/<id:id>/work/", work.workbench, name="workbench"),
    path("projects/", account.projects, name="projects"),
    path("projects/<str:slug>/", include(in_project)),
]
