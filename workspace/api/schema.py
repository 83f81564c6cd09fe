"""Teaches the OpenAPI schema about Structs, tokens and the shape of errors."""

import re
from typing import Any

import msgspec
from drf_spectacular import openapi
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import ComponentIdentity, ResolvedComponent
from drf_spectacular.utils import Direction


class StructExtension(OpenApiSerializerExtension):
    target_class = msgspec.Struct
    match_subclasses = True

    def get_name(self, auto_schema: openapi.AutoSchema, direction: Direction) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: openapi.AutoSchema, direction: Direction) -> ComponentIdentity:
        return _identity(self._parts()[self.target.__name__])

    def map_serializer(self, auto_schema: openapi.AutoSchema, direction: Direction) -> dict[str, Any]:
        parts = self._parts()
        own = parts.pop(self.target.__name__)
        for name, schema in parts.items():
            part = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema=schema, object=_identity(schema))
            auto_schema.registry.register_on_missing(part)
        return dict(own)

    def _parts(self) -> dict[str, Any]:
        return msgspec.json.schema_components([self.target], ref_template="#/components/schemas/{name}")[1]


def _identity(schema: dict[str, Any]) -> ComponentIdentity:
    """A Struct may be one route's body and a part of another's. Two shapes of one name give a warning."""
    return ComponentIdentity(msgspec.json.encode(schema))


class EarmarkTokenScheme(TokenScheme):
    target_class = "workspace.api.authentication.TokenAuthentication"
    priority = 1


class Problem(msgspec.Struct):
    """A broken rule also has the field's name as a key, with a list of messages."""

    detail: str
    code: str


class AutoSchema(openapi.AutoSchema):
    def get_summary(self) -> str:
        """The description's first sentence, which the API's page shows beside the route."""
        return " ".join(re.split(r"(?<=\.)\s", self.get_description(), maxsplit=1)[0].split())

    def _map_serializer_field(self, field: Any, direction: Direction, bypass_extensions: bool = False) -> Any:
        """A JSON column that can be null would be "one of anything and null", which null itself breaks."""
        schema = super()._map_serializer_field(field, direction, bypass_extensions)  # type: ignore[no-untyped-call]
        if schema and {} in schema.get("oneOf", []):
            del schema["oneOf"]
        return schema

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        problem = self._get_response_for_code(Problem, "4XX")  # type: ignore[no-untyped-call]
        return {**super()._get_response_bodies(direction), "4XX": {**problem, "description": "A refusal."}}
