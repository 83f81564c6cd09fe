"""Runs the web server with a worker beside it."""

import argparse
import logging
import socket
from collections.abc import Callable, Collection
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from earmark.balance import EvenWorker, web_processes
from earmark.keeper import WorkerKeeper
from earmark.loading import loading, without_optional_libraries
from workspace.errors import Refused
from workspace.home import DEFAULT_PORT, remember_address

THREADS_A_PROCESS = 8
# With the worker's ten, within the 30 seconds that Kubernetes allows.
SECONDS_TO_FINISH = 15


def add_address_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="(default: %(default)s)")


def serve(
    host: str, port: int, announce: Callable[[str], None], lanes: Collection[str] = tuple(settings.JOB_LANES)
) -> None:
    """`announce` is called with the server's address once it takes connections. `lanes` are the worker's."""
    listener = _listen(host, port)
    shown = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = settings.PUBLIC_URL or f"http://{shown}:{listener.getsockname()[1]}"
    settings.ALLOWED_HOSTS.append(shown)
    remember_address(address)
    application = _load()
    keeper = WorkerKeeper(lanes, listener) if lanes else None
    WebServer(
        application,
        bind=f"fd://{listener.detach()}",
        workers=web_processes(),
        worker_class=EvenWorker,
        pre_fork=EvenWorker.seat,
        threads=THREADS_A_PROCESS,
        preload_app=True,
        keepalive=75,
        graceful_timeout=SECONDS_TO_FINISH,
        loglevel="warning",
        control_socket_disable=True,
        when_ready=lambda _: announce(address),
        on_exit=lambda _: keeper.stop() if keeper else None,
    ).run()


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, application: WSGIHandler, **options: Any) -> None:
        self._application, self._options = application, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        # Gunicorn quotes a request's address in its errors, so they too must pass our formatter.
        own_log = logging.getLogger("gunicorn.error")
        own_log.handlers, own_log.propagate = [], True
        return self._application


def _load() -> WSGIHandler:
    """Runs before the forks, so that the worker and the web processes share all that it imports."""
    with loading(), without_optional_libraries():
        application = WSGIHandler()
        get_resolver().resolve("/")
        resolve_name(settings.CELERY_APP)
    connection.close()
    return application


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise Refused(f"Cannot listen on {host} port {port}: {cause}.") from None
