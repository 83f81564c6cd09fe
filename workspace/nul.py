"""The NUL character, which means nothing in a text and which PostgreSQL cannot store."""

import re

# An escaped backslash is matched too, so that the letters after it are not taken for an escape.
ESCAPES = re.compile(rb"(\\\\)|\\u0000")


def json_without_nul(encoded: bytes) -> bytes:
    return ESCAPES.sub(rb"\1", encoded) if b"\\u0000" in encoded else encoded
