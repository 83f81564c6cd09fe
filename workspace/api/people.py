"""Routes for members, tokens and passwords."""

from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet
from django.http import HttpRequest
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspace import credentials, people
from workspace.access import Ability, find
from workspace.api.base import Endpoint, Listing
from workspace.errors import NotFound, Refused
from workspace.models import Membership, Role, Token
from workspace.shapes import Name

SIGNED_IN_BY_LINK = "signed_in_by_link"


class MemberSerializer(serializers.ModelSerializer[Membership]):
    username = serializers.CharField(source="user.username")

    class Meta:
        model = Membership
        fields = ["id", "username", "role"]


class NewMember(Struct):
    username: str
    role: Role
    only_new: bool = False
    """Refuses someone who is a member already, rather than changing their role."""


class SignInLink(Struct):
    username: str
    sign_in_link: str


class Members(Listing[Membership]):
    queryset = Membership.objects.select_related("user").order_by("user__username")
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return super().get_queryset().filter(project=self.project(Ability.MANAGE))

    @extend_schema(request=NewMember, responses=MemberSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Add a member, or change a member's role."""
        project = self.project(Ability.MANAGE)
        new = self.body(NewMember)
        return Response(
            MemberSerializer(
                people.add_member(project, new.username, new.role, by=self.caller, only_new=new.only_new)
            ).data
        )


class Member(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Remove a member. Their labels stay."""
        people.remove_member(find(Membership.objects.all(), self.caller, Ability.MANAGE, pk=id))
        return Response(status=204)


class MemberLink(Endpoint):
    @extend_schema(request=None, responses=SignInLink)
    def post(self, request: Request, id: int) -> Response:
        """Make a sign-in link for a member who is new or has lost their password."""
        user = find(Membership.objects.all(), self.caller, Ability.MANAGE, pk=id).user
        people.require_guardian(self.caller, user)
        link = credentials.sign_in_link(user, request.build_absolute_uri("/").rstrip("/"), by=self.caller)
        return Response(SignInLink(user.username, link))


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "created_at"]


class NewToken(Struct):
    name: Name


class IssuedToken(Struct):
    id: int
    token: str


class Tokens(Listing[Token]):
    queryset = Token.objects.order_by("-id")
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return super().get_queryset().filter(user=self.caller)

    @extend_schema(request=NewToken, responses={201: IssuedToken})
    def post(self, request: Request) -> Response:
        """Make an API token. It is shown this once."""
        token, secret = credentials.issue_token(self.caller, self.body(NewToken).name)
        return Response(IssuedToken(token.pk, secret), status=201)


class OneToken(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Revoke one of your tokens."""
        deleted, _ = self.caller.tokens.filter(pk=id).delete()
        if not deleted:
            raise NotFound("There is no such token.")
        return Response(status=204)


class NewPassword(Struct):
    password: str
    current_password: str = ""


def must_give_current_password(request: HttpRequest) -> bool:
    """A sign-in link stands in for a lost password."""
    return request.user.has_usable_password() and not request.session.get(SIGNED_IN_BY_LINK)  # type: ignore[union-attr]


class Password(Endpoint):
    @extend_schema(request=NewPassword, responses={204: None})
    def put(self, request: Request) -> Response:
        """Set your password. This ends your sign-in links and your other browser sessions."""
        new = self.body(NewPassword)
        if must_give_current_password(request) and not self.caller.check_password(new.current_password):
            raise Refused("That is not your current password.", field="current_password")
        credentials.set_password(self.caller, new.password)
        if request.session.session_key:
            request.session.pop(SIGNED_IN_BY_LINK, None)
            update_session_auth_hash(request, self.caller)
        return Response(status=204)
