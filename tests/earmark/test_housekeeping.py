import sqlite3
from contextlib import closing
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from earmark.celery import app
from earmark.housekeeping import clear_away


def test_only_expired_sessions_and_delivered_messages_go(db, settings):
    for key, days in {"expired": -1, "live": 1}.items():
        Session.objects.create(pk=key, expire_date=timezone.now() + timedelta(days=days))
    with app.connection_for_write() as broker, broker.SimpleQueue("chores", no_ack=True) as queue:
        for message in ("delivered", "waiting"):
            queue.put(message)
        assert queue.get_nowait().payload == "delivered"
        clear_away()
        with closing(sqlite3.connect(settings.BROKER_URL.partition("///")[2])) as file:
            assert file.execute("SELECT DISTINCT visible FROM kombu_message").fetchall() == [(1,)]
        assert queue.get_nowait().payload == "waiting"
    assert [each.pk for each in Session.objects.all()] == ["live"]
