"""How figures and icons are written in pages. A figure that is undefined is a dash."""

from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from workspace import wording

register = template.Library()
DASH = "–"

register.filter("counted", wording.counted)


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.filter
def figure(value: float | None, places: int = 0) -> str:
    return DASH if value is None else f"{value:z,.{places}f}".replace("-", "−")


@register.filter
def percent(share: float | None, places: int = 1) -> str:
    """Without the sign, which a table gives in its heading."""
    return figure(None if share is None else 100 * share, places)


@register.filter
def clock(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


@register.filter
def duration(ms: float) -> str:
    if ms < 60_000:
        return f"{ms / 1000:.0f} s"
    return f"{ms / 60_000:.0f} min" if ms < 3_600_000 else f"{ms / 3_600_000:,.1f} h"


@register.filter
def fifth(share: float | None) -> int:
    """Which fifth of 0 to 1 a figure is in, for shading a cell."""
    return min(max(int((share or 0) * 5), 0), 4)


@register.filter
def in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()


@register.filter
def item(mapping: dict[Any, Any], key: object) -> Any:
    return mapping.get(key)
