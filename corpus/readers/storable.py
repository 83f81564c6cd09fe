"""PostgreSQL stores no NUL, and UTF-8 has no lone surrogate."""

import re
from typing import Any

import msgspec

from corpus.readers.draft import Draft

JSON_NUL = b"\\u0000"
SURROGATE = re.compile("[\ud800-\udfff]")


def storable_text(text: str) -> str:
    return SURROGATE.sub("\ufffd", text.replace("\0", ""))


def storable(draft: Draft) -> Draft:
    """Encoding finds both faults, in any field."""
    try:
        if JSON_NUL not in msgspec.json.encode(draft):
            return draft
    except UnicodeEncodeError:
        pass
    return msgspec.convert(_cleaned(msgspec.to_builtins(draft)), Draft)


def _cleaned(value: Any) -> Any:
    if isinstance(value, str):
        return storable_text(value)
    if isinstance(value, list):
        return [_cleaned(each) for each in value]
    if isinstance(value, dict):
        return {field: _cleaned(each) for field, each in value.items()}
    return value
