"""Runs the web server, and a worker beside it that is started again if it dies."""

import argparse
import gc
import os
import socket
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver
from granian import Granian
from granian.constants import Interfaces

from earmark.keeper import WorkerKeeper
from workspace.errors import Refused
from workspace.home import DEFAULT_PORT, remember_address
from workspace.orphans import exit_with_parent

MOST_WEB_PROCESSES = 4
THREADS_A_PROCESS = 8
MOST_CONNECTIONS = 2048


def add_address_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="(default: %(default)s)")


def serve(host: str, port: int, announce: Callable[[str], None]) -> None:
    """`announce` is called with the server's address just before it starts to answer."""
    ip, port = _check_address(host, port)
    shown = "127.0.0.1" if ip in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = settings.PUBLIC_URL or f"http://{shown}:{port}"
    settings.ALLOWED_HOSTS.append(shown)
    remember_address(address)

    keeper = WorkerKeeper()
    # Loaded before the fork, so that the web processes share one copy.
    application = get_wsgi_application()
    get_resolver().url_patterns  # noqa: B018
    resolve_name(settings.CELERY_APP)
    connection.close()
    gc.freeze()

    def load_application(*_: object) -> Any:
        exit_with_parent()
        return application

    server = Granian(
        "earmark",
        address=ip,
        port=port,
        interface=Interfaces.WSGI,
        workers=min(os.cpu_count() or 1, MOST_WEB_PROCESSES),
        blocking_threads=THREADS_A_PROCESS,
        backpressure=MOST_CONNECTIONS,
        log_enabled=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
    )
    server.on_startup(lambda: announce(address))
    try:
        server.serve(target_loader=load_application)
    finally:
        keeper.stop()


def _check_address(host: str, port: int) -> tuple[str, int]:
    """The server shares its port silently with any other copy of itself, so try the port first."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.create_server((address[0], port), family=family) as probe:
            return str(address[0]), probe.getsockname()[1]
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and (error.errno or 0) > 0 else error
        raise Refused(f"Cannot listen on {host} port {port}: {cause}.") from None
