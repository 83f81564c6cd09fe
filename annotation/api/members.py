"""Routes for a project's members."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import members
from workspace.access import Ability, find
from workspace.api.base import Endpoint, Listing
from workspace.models import Membership, Role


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


class Members(Listing[Membership]):
    """The project's members and their roles, by name."""

    queryset = Membership.objects.select_related("user").order_by("user__username")
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return super().get_queryset().filter(project=self.project(Ability.MANAGE))

    @extend_schema(request=NewMember, responses=MemberSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Add a member, or change a member's role."""
        project, new = self.project(Ability.MANAGE), self.body(NewMember)
        membership = members.set_role(project, new.username, new.role, by=self.caller, only_new=new.only_new)
        return Response(MemberSerializer(membership).data)


class Member(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Remove a member. Their claims are freed, and their labels stay."""
        members.remove_member(find(Membership.objects.all(), self.caller, Ability.MANAGE, pk=id))
        return Response(status=204)
