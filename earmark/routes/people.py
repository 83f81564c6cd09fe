from django.contrib.auth.views import LogoutView
from django.urls import path

from annotation.api import members
from frontend.views import account as account_pages
from frontend.views import entry as entry_pages
from workspace.api import account, entry, people

api = [
    path("projects/<str:slug>/members/", members.Members.as_view()),
    path("members/<id:id>/", members.Member.as_view()),
    path("members/<id:id>/reset-link/", people.MemberResetLink.as_view()),
    path("projects/<str:slug>/invitations/", people.Invitations.as_view()),
    path("invitations/<id:id>/", people.OneInvitation.as_view()),
    path("invitations/<id:id>/renew/", people.RenewInvitation.as_view()),
    path("invitations/accept/", entry.AcceptInvitation.as_view()),
    path("invitations/accept/single-sign-on/", entry.AcceptThroughProvider.as_view()),
    path("tokens/", account.Tokens.as_view()),
    path("tokens/<id:id>/", account.OneToken.as_view()),
    path("password/", account.Password.as_view()),
    path("password/forgotten/", entry.ForgottenPassword.as_view()),
    path("password/reset/", entry.ResetPassword.as_view()),
    path("address/", account.Address.as_view()),
    path("address/confirm/", account.ConfirmAddress.as_view()),
    path("single-sign-on/", account.SingleSignOn.as_view()),
]

pages = [
    path("sign-in/", entry_pages.SignIn.as_view(), name="sign-in"),
    path("sign-in/<str:key>/", entry_pages.sign_in_by_link),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("invitation/<str:key>/", entry_pages.invitation),
    path("forgotten-password/", entry_pages.forgotten_password, name="forgotten-password"),
    path("new-password/<str:key>/", entry_pages.new_password),
    path("single-sign-on/", entry_pages.leave_for_provider, name="single-sign-on"),
    path("single-sign-on/return/", entry_pages.return_from_provider),
    path("confirm-address/<str:key>/", account_pages.confirm_address),
    path("account/", account_pages.account, name="account"),
    path("projects/<str:slug>/people/", account_pages.people, name="people"),
]
