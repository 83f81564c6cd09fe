"""The Celery app. Its one message says only that a lane may have work."""

from celery import Celery
from django.conf import settings
from kombu.transport import sqlalchemy

# This transport hands its options to SQLAlchemy, so the interval can be set only here.
sqlalchemy.Transport.polling_interval = 0.1

app = Celery("earmark", broker=settings.BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    # No limit: a message that waits for a thread would hold up those for other lanes.
    worker_prefetch_multiplier=0,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
