from collections.abc import Callable

from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from corpus.media import YOUTUBE_PLAYER
from corpus.models import HAS_MEDIA, MediaKind, Recording
from frontend.views.errors import refused
from workspace.errors import Refused

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
# The first script loads the second.
YOUTUBE_POLICY = (
    "; script-src 'self' https://www.youtube.com/iframe_api https://www.youtube.com/s/player/"
    f"; frame-src {YOUTUBE_PLAYER}"
)


class PageMiddleware:
    """Gives every response the content security policy, and shows a refusal as a page."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._get_response(request)
        playable = _playable_on(request) if response.status_code == 200 else None
        widening = _policy_for_links(playable) if playable else ""
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY + widening)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refused(request, str(error), error.status) if isinstance(error, Refused) else None


def _playable_on(request: HttpRequest) -> Q | None:
    """The recordings that a page can play, if it has a player."""
    route = request.resolver_match
    match route and (route.url_name, route.kwargs):
        case ("recording" | "skim-recording", {"id": recording}):
            return Q(pk=recording)
        case ("clip", {"id": clip}):
            return Q(clips=clip)
        case ("workbench", {"id": queue}):
            return Q(project__queues=queue)
        case ("compare", {"slug": slug}):
            return Q(project__slug=slug)
        case ("recordings", {"slug": slug}) if request.GET.get("search"):
            return Q(project__slug=slug)
    return None


def _policy_for_links(playable: Q) -> str:
    linked = Recording.objects.filter(playable, HAS_MEDIA, media="", media_path="")
    links = list(linked.values_list("media_kind", "media_name"))
    # A host of media often redirects to another, so only the scheme can be named.
    schemes = {url.partition(":")[0].lower() + ":" for kind, url in links if kind != MediaKind.YOUTUBE}
    policy = f"; media-src 'self' {' '.join(sorted(schemes))}" if schemes else ""
    return policy + (YOUTUBE_POLICY if any(kind == MediaKind.YOUTUBE for kind, _ in links) else "")
