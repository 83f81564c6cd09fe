"""With no build step, a browser would find modules one round trip at a time. This names them all at once."""

import posixpath
import re
from functools import cache
from pathlib import Path

from django import template
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

register = template.Library()

IMPORT = re.compile(r'^import [^;]*?"(\.[^"]+)";', re.MULTILINE)


@register.simple_tag
def preload_modules(*entries: str) -> SafeString:
    modules = dict.fromkeys(module for entry in entries for module in _with_imports(entry))
    return format_html_join(
        "\n", '<link rel="modulepreload" href="{}">', ([static(name)] for name in modules)
    )


@cache
def _with_imports(entry: str) -> list[str]:
    found = [entry]
    for name in found:
        for relative in IMPORT.findall(Path(str(finders.find(name))).read_text("utf-8")):
            if (imported := posixpath.normpath(posixpath.join(name, "..", relative))) not in found:
                found.append(imported)
    return found
