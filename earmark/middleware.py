"""What those who run a server need of each request: health checks, and a line in the log."""

import logging
import secrets
import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import Error, connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils.functional import empty

Answer = Callable[[HttpRequest], HttpResponseBase]

logger = logging.getLogger("earmark.requests")


def answer_probes(get_response: Answer) -> Answer:
    """Not routes, since a load balancer asks by whatever address it has, without HTTPS."""

    def answer(request: HttpRequest) -> HttpResponseBase:
        if request.path not in ("/health/", "/ready/"):
            return get_response(request)
        well = request.path == "/health/" or _database_answers()
        status, code = ("ok", 200) if well else ("no database", 503)
        return JsonResponse({"status": status}, status=code, headers={"Cache-Control": "no-store"})

    return answer


def _database_answers() -> bool:
    """Labels can be stored without the broker and the storage, so losing those must turn nobody away."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return False
    return True


def presume_https(get_response: Answer) -> Answer:
    """Behind a proxy that does not say how it was reached, the redirect to HTTPS would never end."""
    if not settings.SECURE_SSL_REDIRECT:
        raise MiddlewareNotUsed

    def answer(request: HttpRequest) -> HttpResponseBase:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return answer


def log_requests(get_response: Answer) -> Answer:
    """Gives the route and its ids. The path, the query and the headers may all hold secrets."""
    if not logger.isEnabledFor(logging.INFO):
        raise MiddlewareNotUsed

    def answer(request: HttpRequest) -> HttpResponseBase:
        started, request_id = time.perf_counter(), secrets.token_hex(8)
        vars(request)["id"] = request_id
        response = get_response(request)
        response["X-Request-ID"] = request_id
        match, user = request.resolver_match, getattr(request, "user", None)
        facts = {
            "request": request_id,
            "method": request.method,
            "route": match and f"/{match.route}",
            "ids": [each for each in match.kwargs.values() if isinstance(each, int)] if match else [],
            "status": response.status_code,
            "ms": round((time.perf_counter() - started) * 1000, 1),
            # A user who was not needed is not looked up for this.
            "user": None if getattr(user, "_wrapped", None) is empty else getattr(user, "pk", None),
        }
        logger.info("Answered a request.", extra={"facts": facts})
        return response

    return answer
