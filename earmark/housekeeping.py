"""Clears away what Django and kombu would keep for ever."""

import logging
import threading

from django.conf import settings
from django.db import connection
from sqlalchemy import text

from earmark.celery import app
from workspace.sessions import SessionStore

SECONDS_BETWEEN_ROUNDS = 3600

logger = logging.getLogger(__name__)


def keep_house(stopping: threading.Event) -> None:
    while True:
        try:
            clear_away()
        except Exception:
            logger.warning("Old sessions and messages could not be cleared away.", exc_info=True)
        connection.close()
        if stopping.wait(SECONDS_BETWEEN_ROUNDS):
            return


def clear_away() -> None:
    SessionStore.clear_expired()
    if settings.BROKER_URL.startswith("sqla"):
        # This transport only hides a delivered message, and reads past all of those each time it polls.
        with app.connection_for_write() as broker, broker.default_channel.session as session:  # type: ignore[attr-defined]
            session.execute(text("DELETE FROM kombu_message WHERE NOT visible"))
            session.commit()
