"""Marks a search's terms in a text."""

import re

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from corpus.text.language import Language


def highlighted(text: str, needles: list[str], spoken: Language) -> SafeString:
    """`needles` are as `corpus.search.needles` gives them: a space at either end is the edge of a word."""
    patterns = [
        r"\W+".join(map(re.escape, needle.split()))
        + (r"\b" if needle.endswith(" ") else r"\w*" * spoken.spaced)
        for needle in sorted(needles, key=len, reverse=True)
    ]
    parts = re.split(("(?<!\\w)" * spoken.spaced) + f"({'|'.join(patterns)})", text, flags=re.IGNORECASE)
    return SafeString(
        "".join(
            format_html("<mark>{}</mark>", part) if n % 2 else escape(part) for n, part in enumerate(parts)
        )
    )
