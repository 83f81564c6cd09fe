from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

TEXT_TYPES = ("text/html", "text/css", "text/javascript", "image/svg+xml", "application/json")
# A clip is below this. It fits in the first few packets, so compressing it would only cost time.
SMALL_JSON_BYTES = 14_000


class CompressionMiddleware(GZipMiddleware):
    """Compresses text for those on a poor connection, and leaves media and archives alone."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        content_type = response.get("Content-Type", "")
        if response.status_code != 200 or not content_type.startswith(TEXT_TYPES):
            return response
        if content_type == "application/json" and int(response.get("Content-Length", "0")) < SMALL_JSON_BYTES:
            return response
        return super().process_response(request, response)
