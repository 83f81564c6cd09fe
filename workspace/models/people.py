import re
from datetime import date
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone


def utc_today() -> date:
    return timezone.now().date()


def _in_any_case(character: str) -> str:
    if character in "iIİı":
        return "[iIİı]"  # Turkish pairs them otherwise.
    # Doubled, it also takes the form that it has at the end of a word, as sigma does.
    forms = {character, *(character * 2).upper().lower(), *character.upper()}
    same = sorted(each for each in forms if each.casefold() == character.casefold())
    return f"[{''.join(same)}]" if len(same) > 1 else re.escape(character)


class People(BaseUserManager["User"]):
    def named(self, username: str) -> "models.QuerySet[User]":
        """In any letter case, since phones capitalise what is typed. The databases fold only ASCII."""
        return self.filter(username__regex=f"^{''.join(map(_in_any_case, username))}$")

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(AbstractBaseUser):
    username = models.CharField(max_length=150, unique=True)
    email = models.EmailField(blank=True)
    """Set only once a link that was mailed to it has been used."""

    objects: ClassVar[People] = People()
    USERNAME_FIELD = "username"


class Project(models.Model):
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    name = models.CharField(max_length=100)
    language = models.CharField(max_length=20, default="en")
    clip_seconds = models.PositiveIntegerField(default=300)
    created_at = models.DateTimeField(default=timezone.now)


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    LEAD = "lead"
    RESEARCHER = "researcher"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_role_in_a_project")]


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    from_command = models.BooleanField(default=False)
    """Made by whoever runs the server, so it outlives a change of password."""
    created_at = models.DateTimeField(default=timezone.now)
    active_on = models.DateField(default=utc_today)
    """The last day on which it was made or used."""


class OneTimeLink(models.Model):
    """Only the hash of its key is kept, and using it deletes the row."""

    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True

    @property
    def expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Delivery(models.TextChoices):
    BY_HAND = "by_hand", "Link made"
    SENDING = "sending", "Sending"
    SENT = "sent", "Mailed"
    FAILED = "failed", "Could not be mailed"


class Invitation(OneTimeLink):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    recipient = models.CharField(max_length=254)
    delivery = models.CharField(max_length=20, choices=Delivery, default=Delivery.BY_HAND)
    made_by = models.ForeignKey(User, models.CASCADE, related_name="invitations_made")


class PasswordReset(OneTimeLink):
    user = models.ForeignKey(User, models.CASCADE, related_name="resets")
    lead = models.ForeignKey(User, models.CASCADE, null=True, related_name="resets_made")
    """Who made it, unless it was mailed."""


class AddressCheck(OneTimeLink):
    user = models.ForeignKey(User, models.CASCADE, related_name="address_checks")
    email = models.EmailField()


class Identity(models.Model):
    """Who a person is at an OpenID Connect provider."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_an_identity")]


class Attempts(models.Model):
    """How often something that is throttled has been tried lately."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    forgotten_at = models.DateTimeField(db_index=True)
