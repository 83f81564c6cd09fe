"""The limits of an upload, which the page checks before it sends gigabytes."""

from django import template
from django.conf import settings

from workspace.jobs.uploads import MOST_UPLOAD_BYTES

register = template.Library()


@register.simple_tag
def most_files() -> int:
    return int(settings.DATA_UPLOAD_MAX_NUMBER_FILES)


@register.simple_tag
def most_bytes() -> int:
    return MOST_UPLOAD_BYTES
