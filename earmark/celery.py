"""The Celery app. Its one message says only that a lane may have work."""

import ssl

from celery import Celery
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

from earmark import broker

TRANSPORT_ALIASES["sqla"] = f"{broker.__name__}:Transport"

app = Celery("earmark")
app.conf.update(
    # Not `broker_url`, which another program's CELERY_BROKER_URL would override.
    broker_read_url=settings.BROKER_URL,
    broker_write_url=settings.BROKER_URL,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    # No limit: a message that waits for a thread would hold up those for other lanes.
    worker_prefetch_multiplier=0,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.BROKER_URL.startswith("redis"):
    # `retry=False` does not cover connecting, which kombu would keep trying while a request waited.
    app.conf.broker_transport_options = {
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        "socket_keepalive": True,
    }
if settings.BROKER_URL.startswith("rediss"):
    # kombu would accept any certificate.
    app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
