from typing import Any

from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.suggestions.offers import offer_suggestion
from workspace.api.base import Endpoint


class SuggestionBody(Struct):
    suggestion: dict[str, Any]
    """In the shape of a label. It never has an abstract."""


class ShowSuggestion(Endpoint):
    @extend_schema(request=None, responses={200: SuggestionBody, 204: None})
    def post(self, request: Request, id: int) -> Response:
        """Ask for a model's suggestion for your open assignment. If you get one, your label will say so.

        204 means that there is none, and never says why.
        """
        suggestion = offer_suggestion(self.caller, id)
        return Response(SuggestionBody(suggestion)) if suggestion else Response(status=204)
