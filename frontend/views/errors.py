import sys
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from workspace.outages import outage_of

RETRY_AFTER_SECONDS = 5


def refused(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message, "code": HTTPStatus(status).name.lower()}, status=status)
    context = {"message": message, "heading": HTTPStatus(status).phrase.capitalize()}
    return render(request, "pages/refused.html", context, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refused(request, "There is nothing at this address.", 404)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, wherever that arose, and then logs it."""
    if outage := outage_of(sys.exception()):
        response = refused(request, f"{outage} Try again in a moment.", 503)
        response["Retry-After"] = RETRY_AFTER_SECONDS
        return response
    return refused(request, "Something went wrong on the server, and its log has the details.", 500)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refused(request, "This form is out of date. Go back, reload the page and try again.", 403)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "Earmark does not answer at this address. Whoever runs it can allow that with PUBLIC_URL."
        return HttpResponse(message, status=400, content_type="text/plain")
    return refused(request, "This request is malformed or too large.", 400)
