"""A JSON column for the tables that are read by the thousand rows."""

from typing import Any

import msgspec
from django.db import models
from django.db.models.expressions import Col

_decode = msgspec.json.Decoder().decode


class QuickJSONField(models.JSONField):
    """It is stored as Django's own, and read several times as fast."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, str) and isinstance(expression, Col):
            return _decode(value)
        return super().from_db_value(value, expression, connection)

    def deconstruct(self) -> Any:
        name, _, positional, named = super().deconstruct()
        return name, "django.db.models.JSONField", positional, named
