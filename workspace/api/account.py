"""Routes for a person's own tokens, password, address and single sign-on."""

from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet
from django.http import HttpRequest
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspace import credentials, recovery, single_sign_on, throttle
from workspace.api.base import Endpoint, Listing, origin_of
from workspace.errors import NotFound, Refused
from workspace.models import Token
from workspace.shapes import Name

SIGNED_IN_BY_LINK = "signed_in_by_link"


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "created_at", "active_on"]


class NewToken(Struct):
    name: Name


class IssuedToken(Struct):
    id: int
    token: str


class Tokens(Listing[Token]):
    """Your API tokens, newest first."""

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
        """Revoke an API token of yours."""
        deleted, _ = self.caller.tokens.filter(pk=id).delete()
        if not deleted:
            raise NotFound("There is no such token.")
        return Response(status=204)


def must_give_current_password(request: HttpRequest) -> bool:
    """A sign-in link stands in for a lost password."""
    return request.user.has_usable_password() and not request.session.get(SIGNED_IN_BY_LINK)  # type: ignore[union-attr]


class Proof(Struct, kw_only=True):
    current_password: str = ""


class Guarded(Endpoint):
    """For changes to how someone signs in, which a borrowed browser must not be enough for."""

    def check(self, proof: Proof) -> None:
        if must_give_current_password(self.request):
            with throttle.guess(throttle.Limit(f"password of {self.caller.pk}", 10)):
                if not self.caller.check_password(proof.current_password):
                    raise Refused("That is not your current password.", field="current_password")


class NewPassword(Proof):
    password: str


class Password(Guarded):
    @extend_schema(request=NewPassword, responses={204: None})
    def put(self, request: Request) -> Response:
        """Set your password. This ends your other sessions, your links, tokens and single sign-on."""
        new = self.body(NewPassword)
        self.check(new)
        credentials.choose_password(self.caller, new.password)
        credentials.store_password(self.caller)
        response = Response(status=204)
        if request.session.session_key:
            request.session.pop(SIGNED_IN_BY_LINK, None)
            update_session_auth_hash(request, self.caller)
            throttle.remember_browser(response, self.caller)
        return response


class NewAddress(Proof):
    email: str
    """Empty to take your address away."""


class Address(Guarded):
    @extend_schema(request=NewAddress, responses={204: None})
    def put(self, request: Request) -> Response:
        """Change the address that gets your reset links. It counts once you confirm it by mail."""
        new = self.body(NewAddress)
        self.check(new)
        throttle.spend(throttle.Limit(f"addresses of {self.caller.pk}", 5))
        recovery.change_address(self.caller, new.email, origin_of(request))
        return Response(status=204)


class LinkKey(Struct):
    key: str
    """The last part of the link."""


class ConfirmAddress(Endpoint):
    @extend_schema(request=LinkKey, responses={204: None})
    def post(self, request: Request) -> Response:
        """Confirm your mail address."""
        recovery.confirm_address(self.caller, self.body(LinkKey).key)
        return Response(status=204)


class SingleSignOn(Guarded):
    @extend_schema(request=Proof, responses={204: None})
    def post(self, request: Request) -> Response:
        """Begin to connect single sign-on. The same browser then opens /single-sign-on/."""
        self.check(self.body(Proof))
        request.session[single_sign_on.PURPOSE] = {"connect": self.caller.get_session_auth_hash()}
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Disconnect single sign-on."""
        single_sign_on.disconnect(self.caller)
        return Response(status=204)
