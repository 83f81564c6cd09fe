"""One shape for every error: `detail`, `code`, and the field at fault with its message."""

from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from workspace.errors import Refused


def answer_refusal(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        field = {error.field: [str(error)]} if error.field else {}
        return Response({**field, "detail": str(error), "code": error.code}, status=error.status)
    response = exception_handler(error, context)
    if response is not None:
        detail = response.data.setdefault("detail", "Some fields are not valid.")
        response.data["code"] = getattr(detail, "code", Refused.code)
    return response
