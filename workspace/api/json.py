"""JSON in and out through msgspec, so that views take and return Structs."""

from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.conf import settings
from rest_framework import parsers, renderers

from workspace.errors import Refused
from workspace.nul import json_without_nul


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise Refused(f"The body is larger than {limit:,} bytes.")
        try:
            return msgspec.json.decode(json_without_nul(body))
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise Refused(f"The body is not valid JSON: {error}.") from None


class JSONRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        # The hook meets only subclasses of str, such as REST framework's messages.
        return b"" if data is None else msgspec.json.encode(data, enc_hook=str.__str__)
