"""Routes by which a lead lets people in."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workspace import invitations, recovery, throttle
from workspace.access import Ability, find
from workspace.api.base import Endpoint, Listing, origin_of
from workspace.models import Invitation, Membership

MOST_MAILED = 100


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    made_by = serializers.CharField(source="made_by.username")

    class Meta:
        model = Invitation
        fields = ["id", "recipient", "role", "delivery", "made_by", "expires_at"]


class IssuedInvitation(Struct):
    id: int
    link: str | None
    """Shown this once, and not at all if it is mailed."""


class Renewal(Struct):
    by_mail: bool = False


class Inviting(Endpoint):
    def limit_mail(self, by_mail: bool) -> None:
        if by_mail:
            throttle.spend(throttle.Limit(f"invitations by {self.caller.pk}", MOST_MAILED))


class Invitations(Inviting, Listing[Invitation]):
    """The project's invitations, newest first."""

    queryset = Invitation.objects.select_related("made_by").order_by("-id")
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return super().get_queryset().filter(project=self.project(Ability.MANAGE))

    @extend_schema(request=invitations.NewInvitation, responses={201: IssuedInvitation})
    def post(self, request: Request, slug: str) -> Response:
        """Invite someone, with a link that works once and for seven days."""
        project, new = self.project(Ability.MANAGE), self.body(invitations.NewInvitation)
        self.limit_mail(new.by_mail)
        invitation, link = invitations.invite(project, new, self.caller, origin_of(request))
        return Response(IssuedInvitation(invitation.pk, link), status=201)


class OneInvitation(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Withdraw an invitation."""
        find(Invitation.objects.all(), self.caller, Ability.MANAGE, pk=id).delete()
        return Response(status=204)


class RenewInvitation(Inviting):
    @extend_schema(request=Renewal, responses=IssuedInvitation)
    def post(self, request: Request, id: int) -> Response:
        """Renew an invitation. Its earlier link stops working."""
        invitation = find(Invitation.objects.select_related("project"), self.caller, Ability.MANAGE, pk=id)
        by_mail = self.body(Renewal).by_mail
        self.limit_mail(by_mail)
        return Response(
            IssuedInvitation(id, invitations.renew(invitation, by_mail, self.caller, origin_of(request)))
        )


class ResetLink(Struct):
    link: str


class MemberResetLink(Endpoint):
    @extend_schema(request=None, responses=ResetLink)
    def post(self, request: Request, id: int) -> Response:
        """Make a link with which a member chooses a password. You must lead all of their projects."""
        user = find(Membership.objects.all(), self.caller, Ability.MANAGE, pk=id).user
        return Response(ResetLink(recovery.reset_link(user, self.caller, origin_of(request))))
