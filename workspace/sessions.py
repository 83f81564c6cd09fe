"""Django's database sessions and sign-in, with the two look-ups of every request compiled once."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.db.models.functions import Now

from workspace.compiled import Compiled
from workspace.models import User


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        session = _unexpired.first(self.session_key or "")
        return self.decode(session.session_data) if session else super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return _user.first(user_id)


@Compiled
def _unexpired(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=Now())


@Compiled
def _user(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk)
